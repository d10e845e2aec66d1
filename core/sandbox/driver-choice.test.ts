import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectEngine } from './docker/engine.js';
import { remedyFor } from './driver-choice.js';

// Root may open any socket, so the refusal is the client's.
vi.mock('dockerode', () => ({
  default: class {
    info = (): Promise<never> => Promise.reject(Object.assign(new Error('connect'), { code: 'EACCES' }));
  },
}));

test('a user who may not open the socket is not told to start Docker', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'engine-'));
  const socket = join(folder, 'sock');
  const listener = createServer().listen(socket);
  await once(listener, 'listening');
  onTestFinished(async () => {
    listener.close();
    await rm(folder, { recursive: true, force: true });
  });

  const error = await connectEngine({ DOCKER_HOST: `unix://${socket}` }).catch((cause: unknown) => cause);
  expect(error).toMatchObject({ message: `this user may not open ${socket}` });
  expect(remedyFor(error)).toContain("the socket's group");
});
