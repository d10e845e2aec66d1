import { encodedText } from './encoded-text.js';
import { invisibleCharacters } from './invisible-characters.js';
import { lookAlikeCharacters } from './look-alike-characters.js';
import type { SecurityRule } from './rule.js';
import { terminalEscapes } from './terminal-escapes.js';
import { WORDING_RULES } from './wording-rules.js';

export const SECURITY_RULES: readonly SecurityRule[] = [
  ...WORDING_RULES,
  invisibleCharacters,
  lookAlikeCharacters,
  terminalEscapes,
  encodedText,
];
