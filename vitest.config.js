import { defineConfig } from 'vitest/config';

/** A failure counts only if the frames were on time, so the tests that expect one get the processor to themselves. */
const GROUPS = [
  { name: 'crowded', folders: '{unit,simulated,live}', maxWorkers: 3 },
  { name: 'paired', folders: 'paired', maxWorkers: 2 },
  { name: 'solo', folders: 'solo', maxWorkers: 1 },
];

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.js'],
    projects: GROUPS.map(({ name, folders, maxWorkers }, groupOrder) => ({
      test: {
        name,
        include: [`test/${folders}/*.test.js`],
        sequence: { groupOrder },
        maxWorkers,
        maxConcurrency: 4,
        testTimeout: 240_000,
        hookTimeout: 240_000,
      },
    })),
  },
});
