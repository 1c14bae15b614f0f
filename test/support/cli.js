import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(REPOSITORY, 'bin', 'callback.js');

/** A new folder holding `files`. An object is written as JSON, which is YAML too. */
export function makeProject(files = {}) {
  const root = mkdtempSync(join(process.env.CALLBACK_TEST_DIR ?? tmpdir(), 'callback-test-'));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), isRaw ? content : JSON.stringify(content));
  }
  return root;
}

// `detached` would start a session. Linux shares the processor evenly between sessions, whatever their priorities,
// so one test's recogniser could make another's frames late.
const IN_OWN_GROUP = ['-e', 'setpgrp; exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\\n"'];

/** Starts a program in a process group of its own, as a shell does. `finished` resolves once its output has closed. */
export function start(file, args, { cwd, env } = {}) {
  const child = spawn('perl', [...IN_OWN_GROUP, file, ...args], {
    cwd,
    env: { ...process.env, npm_command: '', ...env },
  });
  const startMs = performance.now();
  let output = '';
  let isClosed = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  const finished = new Promise((resolve) => {
    child.on('close', (code) => {
      isClosed = true;
      resolve({ code, output, elapsedS: (performance.now() - startMs) / 1000 });
    });
  });
  const printed = async (pattern) => {
    while (!pattern.test(output)) {
      if (isClosed) throw new Error(`It exited before printing ${pattern}:\n${output}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return pattern.exec(output);
  };
  return { child, finished, printed };
}

export function startCallback(args, options) {
  return start(process.execPath, [BIN, ...args], options);
}

export function callback(args, options) {
  return startCallback(args, options).finished;
}

export function readResults(...path) {
  return JSON.parse(readFileSync(join(...path, 'results.json'), 'utf8'));
}

export function readEvents(run, callId) {
  const lines = readFileSync(join(run, 'calls', callId, 'events.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** The names of the checks that failed in a call or scenario, sorted. */
export function failedChecks({ findings }) {
  return [...new Set(findings.filter(({ verdict }) => verdict === 'fail').map(({ check }) => check))].sort();
}

/** The checks that failed, by scenario. */
export function failuresIn(out) {
  return Object.fromEntries(
    readResults(out).scenarios.map((scenario) => [scenario.id, failedChecks(scenario)]),
  );
}
