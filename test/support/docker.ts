import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type Docker from 'dockerode';
import { connectEngine } from '../../core/sandbox/docker/engine.js';
import { findImage } from '../../core/sandbox/docker/images.js';
import { findProgram } from '../../core/sandbox/paths.js';

// Stand-in images are made of this machine's own programs, so the tests pull nothing.

const run = promisify(execFile);
const engine =
  process.platform === 'linux' ? await connectEngine(process.env).catch(() => undefined) : undefined;

export const dockerAvailable: boolean = engine !== undefined;

export function dockerClient(): Docker {
  if (!engine) throw new Error('No Docker engine answers');
  return engine.client;
}

export interface ImageRecipe {
  readonly name: string;
  /** Dockerfile instructions, such as `ENTRYPOINT ["node"]`. */
  readonly changes?: readonly string[];
  /** Fills the image's root folder. */
  readonly fill: (root: string) => Promise<void>;
}

/** Imports an image once per engine. Two test files that race both import it, which harms neither. */
export async function importImage(
  { name, changes = [], fill }: ImageRecipe,
  client = dockerClient(),
): Promise<string> {
  const tag = createHash('sha256')
    .update([process.version, ...changes].join())
    .digest('hex')
    .slice(0, 12);
  const reference = `gatehouse-test/${name}:${tag}`;
  if (await findImage(client, reference)) return reference;
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-image-'));
  try {
    const [root, archive] = [join(folder, 'root'), join(folder, 'image.tar')];
    await mkdir(root);
    await fill(root);
    await run('tar', ['--create', '--file', archive, '--mode=a+rX', '--directory', root, '.']);
    const options = {
      repo: `gatehouse-test/${name}`,
      tag,
      changes: ['LABEL gatehouse.test=1', ...changes].join('\n'),
    };
    const answer = await text(await client.importImage(createReadStream(archive), options));
    if (answer.includes('"error"')) throw new Error(answer);
    return reference;
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Copies a program to `to` inside the image, with its libraries. */
export async function addProgram(root: string, program: string, to: string): Promise<void> {
  await cp(program, join(root, to), { dereference: true });
  await chmod(join(root, to), 0o755);
  await addLibrariesOf(root, [program]);
}

export async function addLibrariesOf(root: string, files: readonly string[]): Promise<void> {
  const { stdout } = await run('ldd', files).catch(() => ({ stdout: '' }));
  for (const library of new Set(stdout.match(/\/\S+(?= \(0x)/g))) {
    // One that the program finds relative to itself goes where the loader looks anyway.
    const to = /^(\/usr)?\/lib/.test(library) ? library : join('/usr/lib', library.replace(/.*\//, ''));
    await cp(library, join(root, to), { dereference: true });
  }
}

/** `node`, `npm`, `sh` and `env`. */
export async function addNode(root: string, node = process.execPath): Promise<void> {
  await addProgram(root, node, '/usr/local/bin/node');
  await addProgram(root, '/bin/sh', '/bin/sh');
  await addProgram(root, '/usr/bin/env', '/usr/bin/env');
  const npm = await realpath((await findProgram('npm', process.env.PATH ?? '')) ?? 'npm');
  await cp(dirname(dirname(npm)), join(root, '/usr/local/lib/node_modules/npm'), {
    recursive: true,
    dereference: true,
  });
  await symlink('../lib/node_modules/npm/bin/npm-cli.js', join(root, '/usr/local/bin/npm'));
}

export function nodeRunnerImage(client = dockerClient()): Promise<string> {
  return importImage({ name: 'node-runner', fill: addNode }, client);
}
