import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { engineAddress } from '../../core/sandbox/docker/address.js';
import { dockerAvailable, nodeRunnerImage } from '../support/docker.js';
import { npmRegistry } from '../support/npm-registry.js';
import { createHarness, findMechanisms, root } from './harness.js';
import { isolationSuite } from './isolation-suite.js';
// Loaded now, since the checkout may be closed to the user that this process becomes.
import 'npm-registry-fetch';

// Sandboxes are built differently without root. Run by anyone else, the other files cover that already.
const USER = 54_321;
if (root) {
  if (dockerAvailable) await nodeRunnerImage();
  const socket = dockerAvailable ? (await engineAddress(process.env)).socketPath : undefined;
  process.setgroups?.(socket === undefined ? [] : [(await stat(socket)).gid]);
  process.setgid?.(USER);
  process.setuid?.(USER);
  process.chdir('/');
}

describe.for(await findMechanisms())('$mechanism', ({ mechanism, available }) => {
  describe.skipIf(!root || !available)('for a gateway that is not root', () => {
    isolationSuite(mechanism);

    test('a package is installed, runs as that user, and can be discarded', async () => {
      const registry = await npmRegistry();
      await registry.publish('whoami', '1.0.0', 'console.log(process.getuid())');
      const { prepare, launch, sandboxes } = await createHarness(mechanism, {
        settings: { registries: { npm: registry.url } },
      });
      const server = await launch(await prepare({ npm: 'whoami' }));
      expect(await text(server.stdout)).toBe(`${USER}\n`);
      await expect(sandboxes.discard('server-1')).resolves.toBeUndefined();
    });
  });
});
