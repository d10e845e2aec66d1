import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

/** Writes to stdout for `-`. Only a whole file takes the name, and only its owner may read it. */
export async function saveFile(content: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  if (path === '-') return pipeline(content, process.stdout, { end: false });
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(content, createWriteStream(path));
  const draft = `${path}.${process.pid}.partial`;
  try {
    await pipeline(content, createWriteStream(draft, { mode: 0o600, flags: 'wx', flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
