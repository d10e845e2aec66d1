import { hash } from 'node:crypto';
import type { Payload } from '../../../core/audit/leaf.js';
import { shorten, storable } from '../../../core/text/printable.js';
import type { Redactor } from './redactor.js';

/** Read past the cap and then dropped, since half a secret at the cut would not be recognised. */
const OVERHANG = 16 * 1024;
/** PostgreSQL refuses an index entry above 2,700 bytes, and one such name would stop the sealing of all. */
export const MAX_NAME_LENGTH = 512;

export interface Excerpt extends Payload {
  readonly kept: 'whole' | 'redacted' | 'truncated';
}

/** JSON text, redacted and then cut to its cap. The work done is bounded by the cap, apart from the digest. */
export function excerptOf(json: string, maxLength: number, redactor: Redactor): Excerpt {
  const { text, isCut } = redactStart(json, maxLength, (start) => redactor.json(start));
  if (!isCut && text.length <= maxLength) return { text, kept: text === json ? 'whole' : 'redacted' };
  return { text: text.slice(0, maxLength).toWellFormed(), digest: hash('sha256', json), kept: 'truncated' };
}

/** Someone else's short text, fit to be stored and indexed. */
export function nameOf(name: string, redactor: Redactor, maxLength: number = MAX_NAME_LENGTH): string {
  const { text, isCut } = redactStart(name, maxLength, (start) => redactor.text(start));
  return storable(shorten(isCut ? `${text}…` : text, maxLength));
}

function redactStart(
  whole: string,
  maxLength: number,
  redact: (text: string) => string,
): { text: string; isCut: boolean } {
  const isCut = whole.length > maxLength + 2 * OVERHANG;
  const text = redact(whole.slice(0, maxLength + 2 * OVERHANG));
  return { text: isCut ? text.slice(0, -OVERHANG) : text, isCut };
}
