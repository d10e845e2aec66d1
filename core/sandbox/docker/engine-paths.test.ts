import { expect, test } from 'vitest';
import { EnginePaths } from './engine-paths.js';
import { containerIdIn } from './own-container.js';

const VOLUME = '/var/lib/docker/volumes/gateway/_data';
const DATA = { path: '/data', source: VOLUME, write: true };
const GUARDED = {
  dataDir: '/data',
  engineSockets: ['/run/docker.sock'],
  readOnlyPaths: ['/config/gatehouse.yaml'],
};
const SHARED = [
  DATA,
  { path: '/run/docker.sock', source: '/var/run/docker.sock', write: true },
  { path: '/config', source: '/srv/stack/config', write: false },
  { path: '/work', source: '/home/dev/my work', write: true },
  { path: '/work/reference', source: '/srv/reference', write: false },
  { path: '/host', source: '/', write: true },
];

const translate = (from, write = false, shared = SHARED) =>
  new EnginePaths(shared, GUARDED).translate([{ from, to: '/inside', write }]);

test.each([
  ['/data/sandbox/installs/a', `${VOLUME}/sandbox/installs/a`],
  ['/work/notes', '/home/dev/my work/notes'],
  ['/work/reference/a', '/srv/reference/a'],
  ['/work/reference-2', '/home/dev/my work/reference-2'],
  ['/host/srv/stack', '/srv/stack'],
])('%s is bound from %s', (from, source) => {
  expect(translate(from)).toEqual([{ from: source, to: '/inside', write: false }]);
});

test('a volume below a mount comes along, and stays read-only', () => {
  expect(translate('/work', true)).toEqual([
    { from: '/home/dev/my work', to: '/inside', write: true },
    { from: '/srv/reference', to: '/inside/reference', write: false },
  ]);
});

test.each([
  ['/workshop', false, 'Give the container a volume or a folder of the host at /workshop'],
  ['/work/reference/a', true, 'has it read-only'],
  ['/host/var/lib', false, "expose the gateway's /data"],
  [`/host${VOLUME}/sandbox`, false, "expose the gateway's /data"],
  ['/host/run', false, "expose the gateway's /run/docker.sock"],
  ['/host/srv/stack', true, "expose the gateway's /config/gatehouse.yaml"],
])('%s (write: %s) is refused', (from, write, message) => {
  expect(() => translate(from, write)).toThrow(message);
});

test('with the data folder on no volume, nothing starts', () => {
  expect(() => translate('/work', false, SHARED.slice(1))).toThrow('Mount a volume at /data');
});

test("the container's id is that of its own hostname file", () => {
  const [id, other] = ['a1'.repeat(32), 'b2'.repeat(32)];
  const line = (root, point) => `642 611 254:0 ${root} ${point} rw,relatime - ext4 /dev/vda rw\n`;
  const foreign = line(`/var/lib/docker/containers/${other}/hostname`, '/host/hostname');
  expect(containerIdIn(foreign)).toBeUndefined();
  for (const root of [`/var/lib/docker/containers/${id}`, `/containers/overlay-containers/${id}/userdata`])
    expect(containerIdIn(foreign + line(`${root}/hostname`, '/etc/hostname'))).toBe(id);
});
