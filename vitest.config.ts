import { defineConfig } from 'vitest/config';
import { OFFLINE } from './test/aws/support/offline.ts';

const SLOW_SUITES = ['aws', 'browser', 'package', 'reference'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build-first.ts',
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // The default leaves a core idle, which halves the speed of a small machine.
    maxWorkers: '100%',
    env: OFFLINE,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          // The CDK's own validation takes seconds, and the aws suite runs it.
          env: { CDK_VALIDATION: 'false' },
          globalSetup: [],
          include: ['test/**/*.test.ts'],
          exclude: SLOW_SUITES.map((name) => `test/${name}/**`),
        },
      },
      ...SLOW_SUITES.map((name) => ({
        extends: true as const,
        test: { name, globalSetup: [], include: [`test/${name}/**/*.test.ts`] },
      })),
    ],
  },
});
