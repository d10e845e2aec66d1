import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { codeOf, InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { note, printJson } from '../output.js';

export interface ExportOptions extends AdminOptions {
  readonly out: string;
  readonly event?: string;
  readonly call?: string;
  readonly payloads: boolean;
}

export async function exportBundle({ out, event, call, payloads, json, data }: ExportOptions): Promise<void> {
  if (json && out === '-')
    throw new InputError('--json needs a file for --out, since both would go to stdout.');
  const api = await AdminApi.connect({ data });
  const query = new URLSearchParams({
    payloads: String(payloads),
    ...(event !== undefined && { event }),
    ...(call !== undefined && { call }),
  });
  const { body } = await api.fetch('GET', `/audit/export?${query.toString()}`);
  if (!body) throw new OperatorError('The gateway sent no bundle.');

  try {
    if (out === '-') return await pipeline(body, process.stdout, { end: false });
    await save(body, out);
  } catch (error) {
    const isLocal = error instanceof Error && 'syscall' in error;
    if (isLocal) throw new InputError(`Cannot write ${out} (${codeOf(error)}).`);
    throw new OperatorError(`The export broke off (${messageOf(error)}).`);
  }
  if (json) await printJson({ file: out, bytes: (await stat(out)).size });
  else note(`Wrote ${out}. Check it anywhere with: gatehouse audit verify --bundle ${out}`);
}

/** Only a whole bundle takes the name. It holds payloads in the clear, so only its owner may read it. */
async function save(body: AsyncIterable<Uint8Array>, path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(body, createWriteStream(path));
  const draft = `${path}.${process.pid}.partial`;
  try {
    await pipeline(body, createWriteStream(draft, { mode: 0o600, flags: 'wx', flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
