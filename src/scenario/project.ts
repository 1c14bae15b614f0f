import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import type { Problem } from '../core/errors.ts';
import type { Env } from '../core/secrets.ts';
import { type Config, configSchema } from './config-schema.ts';
import { readTextFile } from './text-file.ts';
import { validate } from './validate.ts';
import { readYamlFile } from './yaml-file.ts';

const CONFIG_NAMES = ['callback.yaml', 'callback.yml'];

export interface Project {
  /** The folder of callback.yaml, or the working folder if there is none. */
  root: string;
  configFile: string | undefined;
  config: Config;
  /** False if callback.yaml had problems, so that `config` is only the defaults. */
  valid: boolean;
  /** The process's environment over the project's .env file. */
  env: Env;
  runsDir: string;
  cacheDir: string;
  baselineDir: string;
  callersDir: string;
}

export function isConfigName(name: string): boolean {
  return CONFIG_NAMES.includes(name.toLowerCase());
}

/** The nearest callback.yaml at or above a path. */
export function findConfig(start: string): string | undefined {
  const folder = resolve(start);
  const found = CONFIG_NAMES.map((name) => join(folder, name)).find((file) => existsSync(file));
  return found ?? (dirname(folder) === folder ? undefined : findConfig(dirname(folder)));
}

export const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}` and `${NAME:-default}`. One that is not set stays, to be reported if it is needed. */
export function expandVariables(text: string, env: Env): string {
  return text.replace(
    VARIABLE,
    (written, name: string, fallback?: string) => env[name] || (fallback ?? written),
  );
}

function expandAll(value: unknown, env: Env): unknown {
  if (typeof value === 'string') return expandVariables(value, env);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  // The shell expands a command itself, which keeps a variable's value from being read as code.
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    key === 'command' ? item : expandAll(item, env),
  ]);
  return Object.fromEntries(entries);
}

function readConfig(file: string, env: Env, problems: Problem[]): Config | undefined {
  const [document, second] = readYamlFile(file, problems);
  if (second)
    problems.push(second.problem([], 'callback.yaml holds one document. Remove the "---" above this line.'));
  return document && validate(configSchema, { ...document, data: expandAll(document.data, env) }, problems);
}

/** Loads callback.yaml and the .env beside it, adding what is wrong with them to `problems`. */
export function loadProject(configPath: string | undefined, processEnv: Env, problems: Problem[]): Project {
  const root = resolve(configPath ? dirname(configPath) : '.');
  const configFile = configPath && relative('.', configPath);
  const known = problems.length;
  const envFile = relative('.', join(root, '.env'));
  // A Python project's virtual environment is often a folder of this name.
  const hasEnvFile = statSync(envFile, { throwIfNoEntry: false })?.isFile();
  const env = { ...parseEnv((hasEnvFile && readTextFile(envFile, problems)) || ''), ...processEnv };
  const config = (configFile && readConfig(configFile, env, problems)) || configSchema.parse({});
  return {
    root,
    configFile,
    config,
    valid: problems.length === known,
    env,
    runsDir: resolve(root, config.output_dir),
    cacheDir: resolve(root, config.cache_dir),
    baselineDir: resolve(root, config.baseline_dir),
    callersDir: resolve(root, config.callers_dir),
  };
}
