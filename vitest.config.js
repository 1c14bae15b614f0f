import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** A failure counts only if the frames were on time, so the tests that expect one get the processor to themselves. */
const GROUPS = [
  { name: 'crowded', folders: '{models,live}', groupOrder: 0, maxWorkers: 3 },
  { name: 'paired', folders: 'paired', groupOrder: 1, maxWorkers: 2 },
  { name: 'solo', folders: 'solo', groupOrder: 2, maxWorkers: 2 },
  // These wait for no real time, so they can have what the one solo file leaves idle.
  {
    name: 'pure',
    folders: '{unit,simulated}',
    groupOrder: 2,
    maxWorkers: 2,
    setupFiles: ['test/support/low-priority.js'],
  },
];

/** The same order on every machine, so that the same files meet each other. It also starts the longest early. */
class ByPath extends BaseSequencer {
  async sort(files) {
    const isSolo = ({ project }) => Number(project.name === 'solo');
    return files.toSorted((a, b) => isSolo(b) - isSolo(a) || a.moduleId.localeCompare(b.moduleId, 'en'));
  }
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.js'],
    sequence: { sequencer: ByPath },
    projects: GROUPS.map(({ folders, groupOrder, ...group }) => ({
      test: {
        ...group,
        include: [`test/${folders}/*.test.js`],
        sequence: { groupOrder },
        maxConcurrency: 4,
        testTimeout: 240_000,
        hookTimeout: 240_000,
      },
    })),
  },
});
