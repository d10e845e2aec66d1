import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{admin,cli,core,gateway,scanner,scripts,test}/**/*.test.ts'],
    exclude: process.env.TEST_FULL ? [] : ['test/full/**'],
    reporters: ['default', ...(process.env.TEST_NO_SKIPS ? ['./test/support/no-skips.ts'] : [])],
    globalSetup: ['test/support/global-setup.ts'],
    // Most of a test's time is spent waiting for other processes.
    maxWorkers: Math.max(availableParallelism() - 1, 2),
    // These bound a hang. Speed is judged by the benchmarks.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
