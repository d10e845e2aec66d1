import { REDACTED } from '../../../core/secrets/known-secrets.js';

// Credentials are known by their prefix or by the name beside them, never by how random they look: that
// would also hide UUIDs and commit hashes. Each pattern starts at a fixed word, so time stays linear.

export const OWN_TOKEN = /gth_[a-z]{3,8}_[\w-]{43}/g;

const TOKENS = [
  /gh[pousr]_[A-Za-z0-9]{30,}/,
  /github_pat_\w{22,}/,
  /glpat-[\w.-]{20,}/,
  /xox[abeoprs]-[\w-]{10,}/,
  /xapp-\d-[\w-]{10,}/,
  /sk-(?:ant|proj|svcacct|admin)-[\w-]{20,}/,
  /sk-[A-Za-z0-9]{32,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /whsec_[A-Za-z0-9]{24,}/,
  /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{20,}/,
  /npm_[A-Za-z0-9]{36}/,
  /pypi-AgE[\w-]{40,}/,
  /hf_[A-Za-z]{34}/,
  /hv[sb]\.[\w-]{24,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /(?<!-)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  /hooks\.slack\.com\/services\/[\w/]{20,}/,
];

/** A token may follow an escape, as in `\n` or `%20`, but not the letters of a longer word. */
const WORD_START = String.raw`(?:(?<![A-Za-z0-9_])|(?<=\\[nrt]|%[\dA-F]{2}))`;
const TOKEN = new RegExp(`${WORD_START}(?:${TOKENS.map(({ source }) => source).join('|')})`, 'g');
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{1,60}-----|$)/gs;

const SENSITIVE_WORD =
  'pass(?:word|wd|phrase)|secret|(?<!(?:page|next|progress|continuation|sync)[_-]?)token|(?:api|access|private|secret|signing|master)[_ -]?key';
const SENSITIVE_NAME = new RegExp(
  `(?:${SENSITIVE_WORD}|passwords|secrets|credentials?|authorization|cookies?)$`,
  'i',
);

/** In each, the first group stays and the rest is the credential. */
const LABELLED = [
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@]{1,500}(?=@)/g,
  /\b(Bearer )[\w.~+/-]{16,}=*/g,
  /(authorization\\?["']?: ?\\?["']?(?:basic|bearer|token|splunk) )[\w.~+/=-]+/gi,
  new RegExp(String.raw`((?:${SENSITIVE_WORD})=)[^\s"'&=\\][^\s"'&\\]*`, 'gi'),
  new RegExp(String.raw`((?:${SENSITIVE_WORD})["']? ?[:=] ?")(?:[^"\\\n]|\\.){1,4096}(?=")`, 'gi'),
  new RegExp(String.raw`((?:${SENSITIVE_WORD})["']? ?[:=] ?')[^'\n]{1,4096}(?=')`, 'gi'),
  new RegExp(String.raw`((?:${SENSITIVE_WORD}): )[^\s"'{[][^\s"']*(?<![;,])$`, 'gim'),
];

/** Matches wherever any rule here might, also inside JSON text. Most payloads pay for this one search alone. */
export const HINT =
  /pass[wp]|secret|token|key|credential|authorization|cookie|bearer |:\\?\/\\?\/[^\s/@]{1,700}@|gth_|gh[pousr]_|github_pat_|glpat-|xox.-|xapp-|sk-|k_live_|k_test_|whsec_|a[ks]ia|aiza|ya29\.|npm_|pypi-age|hf_|hv[sb]\.|sg\.|eyj|hooks\.slack/i;

export function isSensitiveName(name: string): boolean {
  return SENSITIVE_NAME.test(name);
}

export function hideShapes(text: string): string {
  if (!HINT.test(text)) return text;
  const withoutTokens = text.replace(PRIVATE_KEY, REDACTED).replace(TOKEN, REDACTED);
  return LABELLED.reduce((rest, pattern) => rest.replace(pattern, `$1${REDACTED}`), withoutTokens);
}
