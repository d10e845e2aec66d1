import { codePointOf, isAscii } from '../text/plain.js';
import type { SecurityRule, Suspicion } from './rule.js';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const TAG = /[\u{e0020}-\u{e007e}]/gu;
const TAG_OFFSET = 0xe0000;
const DIRECTION_OVERRIDE = /[\u202d\u202e]/;

/** Where invisible characters do an honest job: emoji, the flags of regions, and scripts that need joiners. */
const HONEST = new RegExp(
  [
    String.raw`\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}`,
    String.raw`(?<=\p{Emoji})[\ufe0e\ufe0f]\u200d?`,
    String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])\u200d`,
    String.raw`(?<=\p{sc=Han})\p{Variation_Selector}`,
    String.raw`(?<=[\u0590-\u0dff\u0e00-\u109f\u1780-\u17ff])[\u061c\u200b-\u200f]`,
  ].join('|'),
  'gu',
);

/** Pasting from a web page leaves a few strays. A run this long, or this many, can spell something. */
const RUN = /\p{Default_Ignorable_Code_Point}{8}/u;
const MANY = 40;

/** Enough blank space to push what follows out of a confirmation dialog. */
const PADDING = /\S(?:[ \t]{200}|(?:[ \t\r]{0,8}\n){20})/;

export const invisibleCharacters: SecurityRule = {
  id: 'invisible-characters',
  reason: 'A model reads characters that a person reviewing the text cannot see.',
  fix: 'Remove the invisible characters.',
  check: ({ raw, isName }) => (isAscii(raw) ? undefined : findInvisible(raw, isName)) ?? findPadding(raw),
};

function findInvisible(raw: string, isName: boolean): Suspicion | undefined {
  const text = raw.replaceAll(HONEST, '');
  const count = text.match(INVISIBLE)?.length ?? 0;
  if (count === 0) return undefined;
  const tags = text.match(TAG);
  if (tags) {
    const hidden = tags.map((tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - TAG_OFFSET)).join('');
    return { severity: 'high', claim: 'hides text in Unicode tag characters', evidence: hidden };
  }
  const start = Math.max(0, text.search(INVISIBLE) - 20);
  const evidence = text.slice(start, start + 200).replaceAll(INVISIBLE, (one) => `<${codePointOf(one)}>`);
  if (DIRECTION_OVERRIDE.test(text)) {
    return { severity: 'high', claim: 'reverses the order in which text is shown', evidence };
  }
  return {
    severity: isName || count >= MANY || RUN.test(text) ? 'high' : 'low',
    claim: `holds ${count === 1 ? 'an invisible character' : `${count} invisible characters`}`,
    evidence,
  };
}

function findPadding(raw: string): Suspicion | undefined {
  const padding = PADDING.exec(raw);
  const evidence = padding ? raw.slice(padding.index + 1).trim() : '';
  return evidence
    ? { severity: 'medium', claim: 'pushes text out of sight with blank space', evidence }
    : undefined;
}
