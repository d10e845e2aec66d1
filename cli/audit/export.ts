import { stat } from 'node:fs/promises';
import { codeOf, InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { note, printJson } from '../output.js';
import { saveFile } from '../save-file.js';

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
    await saveFile(body, out);
  } catch (error) {
    const isLocal = error instanceof Error && 'syscall' in error;
    if (isLocal) throw new InputError(`Cannot write ${out} (${codeOf(error)}).`);
    throw new OperatorError(`The export broke off (${messageOf(error)}).`);
  }
  if (json) await printJson({ file: out, bytes: (await stat(out)).size });
  else if (out !== '-') note(`Wrote ${out}. Check it anywhere with: gatehouse audit verify --bundle ${out}`);
}
