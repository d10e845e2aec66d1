import type { Json } from '../../core/json/value.js';
import { walkDefinition } from './text/walk.js';

/** An estimate of the tokens in a definition written as compact JSON, icons aside. */
export function estimateTokens(definition: Json | undefined): number {
  let characters = 0;
  for (const { key, value } of walkDefinition(definition)) {
    if (typeof key === 'string') characters += key.length + 3;
    characters += typeof value === 'string' ? value.length + 3 : 3;
  }
  return Math.round(characters / 4.38);
}
