// The arrows of docs/architecture.md: each folder of src/, and the others that it may import.
const BELOW_RUNNER = [
  'audio',
  'words',
  'chaos',
  'callers',
  'analysis',
  'scenario',
  'call',
  'transports',
  'speech',
  'llm',
  'store',
  'report',
];
const MAY_IMPORT = {
  core: [],
  audio: [],
  words: [],
  chaos: ['audio', 'words'],
  callers: ['words'],
  analysis: ['audio', 'words'],
  scenario: ['audio', 'words', 'chaos', 'analysis'],
  call: ['audio', 'chaos', 'callers'],
  transports: ['audio'],
  speech: ['audio', 'words'],
  llm: [],
  store: ['audio'],
  report: ['audio'],
  runner: BELOW_RUNNER,
  hunt: [...BELOW_RUNNER, 'runner'],
  authoring: ['words', 'scenario', 'llm'],
  library: ['chaos', 'analysis', 'scenario', 'store', 'report', 'runner', 'hunt', 'authoring'],
};
const PURE = '^src/(core|audio|words|chaos|callers|analysis)/';

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  name: `${folder}-layer`,
  from: { path: `^src/${folder}/` },
  to: { path: '^(src/[^/]+|agents)/', pathNot: `^src/(${[folder, 'core', ...allowed].join('|')})/` },
}));

const rules = [
  ...layers,
  {
    name: 'pure-code-does-no-io',
    from: { path: PURE },
    to: {
      path: '^(fs|net|http|https|dgram|child_process|timers|worker_threads|perf_hooks)|^src/[^/]+\\.ts$|/ws/',
    },
  },
  {
    name: 'agents-do-not-drive-the-runner',
    from: { path: '^agents/' },
    to: { path: '^src/(cli|library|runner|analysis)/' },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved', from: {}, to: { couldNotResolve: true } },
  {
    name: 'no-development-packages-at-run-time',
    from: { pathNot: '^src/report/viewer/' },
    to: { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
