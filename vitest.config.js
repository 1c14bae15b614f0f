import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** A failure counts only if the frames were on time, so the tests that expect one get the processor to themselves. */
const GROUPS = [
  // Synthesis runs on two threads that spin while they wait for each other, so it is costly in a crowd.
  { name: 'first', folders: 'first', maxWorkers: 1 },
  { name: 'crowded', folders: '{unit,simulated,live}', maxWorkers: 3 },
  { name: 'spaced', folders: 'spaced', maxWorkers: 3 },
  { name: 'solo', folders: 'solo', maxWorkers: 1 },
];

/** The same order on every machine, so that the same files meet each other. It also starts the longest early. */
class ByPath extends BaseSequencer {
  async sort(files) {
    return files.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId, 'en'));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.js'],
    sequence: { sequencer: ByPath },
    projects: GROUPS.map(({ name, folders, maxWorkers }, index) => ({
      test: {
        name,
        include: [`test/${folders}/*.test.js`],
        // Vitest runs a group 0 of one worker last.
        sequence: { groupOrder: index + 1 },
        maxWorkers,
        maxConcurrency: 4,
        testTimeout: 240_000,
        hookTimeout: 240_000,
      },
    })),
  },
});
