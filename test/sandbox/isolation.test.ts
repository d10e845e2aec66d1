import { describe } from 'vitest';
import { findMechanisms } from './harness.js';
import { isolationSuite } from './isolation-suite.js';

describe.for(await findMechanisms())('$mechanism', ({ mechanism, available }) => {
  describe.skipIf(!available)('isolation', () => {
    isolationSuite(mechanism);
  });
});
