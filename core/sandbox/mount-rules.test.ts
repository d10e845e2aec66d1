import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../model/errors.js';
import { resolveMounts } from './mount-rules.js';

const top = await realpath(await mkdtemp(join(tmpdir(), 'gatehouse-mounts-')));
afterAll(() => rm(top, { recursive: true }));
const at = (path: string) => join(top, path);

for (const folder of [
  'var/data/scratch',
  'var/data/keys',
  'var/database',
  'run',
  'etc',
  'app/dist',
  'links',
  'projects/one/inner',
  'projects-other',
])
  await mkdir(at(folder), { recursive: true });
for (const file of ['run/engine.sock', 'etc/gatehouse.yaml']) await writeFile(at(file), '');
await symlink(at('var/data'), at('projects/to-data'));
await symlink(at('var/data/keys'), at('var/data/scratch/to-keys'));
await symlink(at('projects-other'), at('projects/one/way-out'));
await symlink(at('etc'), at('links/settings'));

const rules = {
  dataDir: at('var/data'),
  scratchDir: at('var/data/scratch'),
  engineSockets: [at('run/engine.sock')],
  readOnlyPaths: [at('links/settings/gatehouse.yaml'), at('app')],
};
const mount = (from: string, write = false, to = '/workspace') => ({ from: at(from), to, write });

test.for([
  ['var/data', 'data folder'],
  ['var/data/keys', 'data folder'],
  ['var', 'data folder'],
  ['projects/to-data', 'data folder'],
  ['var/data/scratch/to-keys', 'data folder'],
  ['run/engine.sock', "engine's socket"],
  ['run', "engine's socket"],
  ['absent', 'does not exist'],
] as const)('%s can never be mounted', async ([from, reason]) => {
  const refusal = resolveMounts([mount(from)], rules);
  await expect(refusal).rejects.toThrow(reason);
  await expect(refusal).rejects.toBeInstanceOf(InputError);
});

test.for(['etc/gatehouse.yaml', 'etc', 'links', 'app', 'app/dist'])(
  '%s can be mounted, but only read-only',
  async (from) => {
    expect(await resolveMounts([mount(from)], rules)).toHaveLength(1);
    await expect(resolveMounts([mount(from, true)], rules)).rejects.toThrow('Mount it read-only');
  },
);

test.for(['var/data/scratch', 'var/database', 'projects'])('%s can be mounted for writing', async (from) => {
  expect(await resolveMounts([mount(from, true)], rules)).toEqual([mount(from, true)]);
});

test.skipIf(process.platform !== 'linux')("the host's processes cannot be mounted", async () => {
  await expect(resolveMounts([{ from: '/proc/self', to: '/peek', write: false }], rules)).rejects.toThrow(
    'processes',
  );
});

test('with roots, a mount lies below one after its links are followed', async () => {
  const rooted = { ...rules, roots: [at('projects')] };
  expect(await resolveMounts([mount('projects/one')], rooted)).toHaveLength(1);
  for (const from of ['projects-other', 'projects/one/way-out'])
    await expect(resolveMounts([mount(from)], rooted)).rejects.toThrow('sandbox.mountRoots');
  await expect(resolveMounts([mount('projects/one')], { ...rules, roots: [] })).rejects.toThrow(
    'which is empty',
  );
});

test.for(['/proc/sys', '/dev', '/tmp/', '/gatehouse/server', '/a/..', '/a/../sys'])(
  'nothing is mounted at %s',
  async (to) => {
    await expect(resolveMounts([mount('projects', false, to)], rules)).rejects.toThrow(
      'the sandbox itself uses',
    );
  },
);

test('a mount inside another needs a real place there, and comes after it', async () => {
  const outer = mount('projects/one', true);
  const inside = (to: string) => resolveMounts([mount('etc', false, to), outer], rules);
  expect(await inside('/workspace/inner')).toEqual([outer, mount('etc', false, '/workspace/inner')]);
  for (const to of ['/workspace/way-out', '/workspace/absent'])
    await expect(inside(to)).rejects.toThrow('be no link');
  await expect(inside('/workspace/')).rejects.toThrow('two mounts');
});
