import { parseArgs } from 'node:util';

/** Reads `--era legacy|modern`. Undefined means both. */
export function parseEra(args) {
  const { era } = parseArgs({ args, options: { era: { type: 'string' } } }).values;
  if (era !== undefined && era !== 'legacy' && era !== 'modern') {
    throw new Error(`--era must be "legacy" or "modern", not "${era}"`);
  }
  return era;
}
