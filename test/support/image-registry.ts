import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { onTestFinished } from 'vitest';
import { splitAttachment } from '../../core/sandbox/docker/attachment.js';
import { dockerClient, nodeRunnerImage } from './docker.js';

/** Every request for a tag finds a new, empty image there. Older ones stay to be had by digest. */
const REGISTRY = `
const MEDIA = 'application/vnd.docker.';
const stored = new Map();
const digestOf = (bytes) => 'sha256:' + require('crypto').createHash('sha256').update(bytes).digest('hex');
function store(type, content) {
  const bytes = Buffer.from(content);
  stored.set(digestOf(bytes), bytes);
  return { mediaType: MEDIA + type, digest: digestOf(bytes), size: bytes.length };
}
function newImage() {
  const emptyTar = Buffer.alloc(512 * require('crypto').randomInt(2, 2000));
  const rootfs = { type: 'layers', diff_ids: [digestOf(emptyTar)] };
  const settings = { os: 'linux', architecture: process.arch.replace('x64', 'amd64'), config: { Cmd: [String(Math.random())] }, rootfs };
  const config = store('container.image.v1+json', JSON.stringify(settings));
  const layers = [store('image.rootfs.diff.tar.gzip', require('zlib').gzipSync(emptyTar))];
  const type = 'distribution.manifest.v2+json';
  return store(type, JSON.stringify({ schemaVersion: 2, mediaType: MEDIA + type, config, layers })).digest;
}
const server = require('http').createServer(({ url }, response) => {
  if (url === '/v2/') return response.end('{}');
  const name = url.split('/').pop();
  const digest = stored.has(name) ? name : newImage();
  const bytes = stored.get(digest);
  const type = MEDIA + 'distribution.manifest.v2+json';
  response.writeHead(200, { 'content-type': type, 'content-length': bytes.length, 'docker-content-digest': digest });
  response.end(bytes);
});
server.listen(0, '127.0.0.1', () => process.stdout.write('127.0.0.1:' + server.address().port));`;

/** Starts an image registry for one test on the engine's own loopback, and gives its address. */
export async function imageRegistry(): Promise<string> {
  const container = await dockerClient().createContainer({
    Image: await nodeRunnerImage(),
    Cmd: ['node', '-e', REGISTRY],
    HostConfig: { NetworkMode: 'host' },
  });
  onTestFinished(() => container.remove({ force: true }));
  const { stdout } = splitAttachment((await container.attach({ stream: true, stdout: true })) as Duplex);
  await container.start();
  return String(await once(stdout, 'data'));
}
