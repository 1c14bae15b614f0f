import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** A failure counts only if the frames were on time, so the tests that expect one get the processor first. */
const GROUPS = [
  // Synthesis runs on two threads that spin while they wait for each other, so it is costly in a crowd.
  { name: 'first', folders: 'first', order: 1, maxWorkers: 1 },
  { name: 'crowded', folders: 'live', order: 2, maxWorkers: 3 },
  { name: 'spaced', folders: 'spaced', order: 3, maxWorkers: 3 },
  // These two share their workers. `solo` is one file, which mostly waits.
  { name: 'solo', folders: 'solo', order: 4, maxWorkers: 2 },
  {
    name: 'untimed',
    folders: '{unit,simulated}',
    order: 4,
    maxWorkers: 2,
    setupFiles: ['test/support/low-priority.js'],
  },
];

/** The same order on every machine, so that the same files meet each other. It also starts the longest early. */
class ByPath extends BaseSequencer {
  async sort(files) {
    const keyOf = ({ project, moduleId }) => `${project.name} ${moduleId}`;
    return files.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b), 'en'));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.js'],
    sequence: { sequencer: ByPath },
    projects: GROUPS.map(({ folders, order, ...settings }) => ({
      test: {
        ...settings,
        include: [`test/${folders}/*.test.js`],
        sequence: { groupOrder: order },
        maxConcurrency: 4,
        // A test that starts would wipe the mocks of those that run beside it.
        clearMocks: false,
        testTimeout: 240_000,
        hookTimeout: 240_000,
      },
    })),
  },
});
