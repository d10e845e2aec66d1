import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Certificate, webListener } from '../sandbox/listeners.js';

/** A registry on loopback for one test. Like several real ones, it lies under a path and names its tarballs its own way. */
export async function npmRegistry({ token, tls }: { token?: string; tls?: Certificate } = {}) {
  const packuments = new Map<
    string,
    { name: string; 'dist-tags': object; versions: Record<string, object> }
  >();
  const tarballs = new Map<string, Buffer>();
  const requests: string[] = [];

  const listener = await webListener((request, response) => {
    const path = decodeURIComponent(request.url ?? '').replace('/registry/', '');
    requests.push(path);
    const body = tarballs.get(path) ?? JSON.stringify(packuments.get(path));
    if (token !== undefined && request.headers.authorization !== `Bearer ${token}`)
      response.writeHead(401).end();
    else response.writeHead(body === undefined ? 404 : 200).end(body);
  }, tls);
  const url = `${listener.url}registry/`;

  /** The package's one program runs `code`. The newest publication is `latest`. */
  async function publish(name: string, version: string, code: string, more: object = {}) {
    const manifest = { name, version, bin: 'index.js', ...more };
    const tarball = await pack({
      'package.json': JSON.stringify(manifest),
      'index.js': `#!/usr/bin/env node\n${code}`,
    });
    const path = `download/${name}/${version}`;
    tarballs.set(path, tarball);
    const dist = {
      tarball: url + path,
      integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
    };
    const versions = { ...packuments.get(name)?.versions, [version]: { ...manifest, dist } };
    packuments.set(name, { name, 'dist-tags': { latest: version }, versions });
    return dist.integrity;
  }

  return { url, requests, publish, close: listener.close };
}

async function pack(files: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-package-'));
  try {
    await mkdir(join(folder, 'package'));
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, 'package', name), text);
    await promisify(execFile)('tar', ['-czf', 'package.tgz', 'package'], { cwd: folder });
    return await readFile(join(folder, 'package.tgz'));
  } finally {
    await rm(folder, { recursive: true });
  }
}
