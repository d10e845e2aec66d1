import { z } from 'zod';
import type { PresentedEvent } from './check-event.js';
import type { Hash } from './merkle.js';

export const BUNDLE_FORMAT = 'gatehouse-audit';

/** The first line of a bundle. */
export const bundleHeaderSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(1),
  key: z.string(),
  checkpoint: z.string(),
  /** For a bundle of single events: their positions. Each line then carries its proof. */
  only: z.array(z.int().min(0)).min(1).optional(),
  payloads: z.boolean(),
  erasures: z.array(
    z.object({ erased: z.enum(['payloads', 'events']), before: z.int(), person: z.string().optional() }),
  ),
});
export type BundleHeader = z.output<typeof bundleHeaderSchema>;

export interface BundleEvent extends Omit<PresentedEvent, 'stored'> {
  readonly proof?: readonly Hash[];
}

export type BundleLine = BundleEvent | { readonly checkpoint: string };

const BEYOND_ASCII = /[\x7f-\uffff]/g;

/** JSON in plain ASCII, which no change of encoding or normal form alters and no terminal obeys. */
export function asciiJson(json: string): string {
  return json.replace(BEYOND_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function writeBundleLine(line: BundleHeader | BundleLine): string {
  return `${asciiJson(JSON.stringify(line))}\n`;
}
