import { defineConfig } from 'vitest/config';

const SLOW_SUITES = ['aws', 'browser', 'package', 'reference'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build-first.ts',
    testTimeout: 120_000,
    hookTimeout: 300_000,
    // No test may reach AWS, whatever credentials the machine holds.
    env: {
      AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
      AWS_ACCESS_KEY_ID: 'testing',
      AWS_SECRET_ACCESS_KEY: 'testingtesting',
      AWS_REGION: 'us-east-1',
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      CDK_DISABLE_CLI_TELEMETRY: 'true',
    },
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
