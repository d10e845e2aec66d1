import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cp, mkdtemp, readdir, readFile, realpath, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram, isProgram } from '../../core/sandbox/paths.js';
import { webListener } from '../sandbox/listeners.js';
import { addLibrariesOf, addProgram, importImage } from './docker.js';

const PYTHON = '/usr/bin/python3';
const uv = await findProgram('uv', process.env.PATH ?? '');

/** The system's Python, which is the one that a namespace sandbox sees, and uv. */
export const pythonAvailable: boolean = uv !== undefined && (await isProgram(PYTHON));

export function pythonRunnerImage(): Promise<string> {
  async function fill(root: string): Promise<void> {
    const python = await realpath(PYTHON);
    const library = `/usr/lib/${basename(python)}`;
    await addProgram(root, python, python);
    await symlink(basename(python), join(root, PYTHON));
    await addProgram(root, await realpath(uv ?? 'uv'), '/usr/local/bin/uv');
    await addProgram(root, '/bin/sh', '/bin/sh');
    const filter = (path: string) => !/\/(test|config-[^/]*|sitecustomize\.py)$/.test(path);
    await cp(library, join(root, library), { recursive: true, dereference: true, filter });
    const modules = join(library, 'lib-dynload');
    await addLibrariesOf(
      root,
      (await readdir(modules)).map((name) => join(modules, name)),
    );
  }
  return importImage({ name: 'python-runner', fill });
}

/** A simple index (PEP 503) on loopback for one test, behind a password. */
export async function pythonIndex(password: string) {
  const files = new Map<string, Buffer>();
  const sidecars = new Map<string, string>();
  const listener = await webListener((request, response) => {
    const [, kind, name = ''] = (request.url ?? '').split('/');
    if (request.headers.authorization !== `Basic ${btoa(`reader:${password}`)}`)
      return void response.writeHead(401).end();
    if (kind === 'files') return void response.end(files.get(name) ?? sidecars.get(name));
    const metadata = (file: string) => (sidecars.has(`${file}.metadata`) ? 'data-core-metadata="true"' : '');
    const links = [...files]
      .filter(([file]) => file.startsWith(`${name.replaceAll('-', '_')}-`))
      .map(
        ([file, bytes]) =>
          `<a href="../../files/${file}#sha256=${sha256(bytes)}" ${metadata(file)}>${file}</a>`,
      );
    response.writeHead(links.length > 0 ? 200 : 404, { 'content-type': 'text/html' }).end(links.join('\n'));
  });

  /** Publishes a wheel whose one program runs `code`, and gives its hash. */
  async function publish(name: string, version: string, code: string, requires: string[] = []) {
    const module = name.replaceAll('-', '_');
    const info = `${module}-${version}.dist-info`;
    const metadata = [
      'Metadata-Version: 2.1',
      `Name: ${name}`,
      `Version: ${version}`,
      ...requires.map((other) => `Requires-Dist: ${other}`),
      '',
    ].join('\n');
    const wheel = await zip({
      [`${module}.py`]: `VERSION = "${version}"\ndef main():\n    ${code}\n`,
      [`${info}/METADATA`]: metadata,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${module}:main\n`,
      [`${info}/RECORD`]: '',
    });
    const file = `${module}-${version}-py3-none-any.whl`;
    files.set(file, wheel);
    // Some indexes offer metadata beside a wheel (PEP 658) and some do not, so this one does both.
    if (requires.length > 0) sidecars.set(`${file}.metadata`, metadata);
    return `sha256:${sha256(wheel)}`;
  }

  return {
    url: `http://reader:${password}@${listener.address}/simple`,
    files,
    publish,
    close: listener.close,
  };
}

function sha256(bytes: Buffer) {
  return createHash('sha256').update(bytes).digest('hex');
}

async function zip(files: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-wheel-'));
  const script = `
import json, sys, zipfile
with zipfile.ZipFile("wheel.zip", "w") as wheel:
    for name, text in json.loads(sys.argv[1]).items(): wheel.writestr(name, text)`;
  try {
    await promisify(execFile)(PYTHON, ['-c', script, JSON.stringify(files)], { cwd: folder });
    return await readFile(join(folder, 'wheel.zip'));
  } finally {
    await rm(folder, { recursive: true });
  }
}
