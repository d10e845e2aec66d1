import { bareUrl } from '../../../core/server-json/bare-url.js';
import { quoted } from '../../../core/text/printable.js';
import { blockOf, type Setting, settingName, settingsOf, textsOf, wordsOf } from '../declared.js';
import { failOn, type Rule } from '../rule.js';

/** Judged by how the name ends, so that `TOKEN_URL` and `MAX_TOKENS` are left alone. */
const SECRET_NAME =
  /(^| )(token|secret|password|passwd|passphrase|pat|apikey|authorization|key|connection string)$/;
/** These name a switch, a count, a position in a list, or a key that only identifies. */
const HARMLESS_NAME =
  /^(use|no|enable|disable|require|allow|skip|max|is) |(^| )((page|next|base|quote) token|(public|publishable|project|space|issue|sort|partition|primary|cache|idempotency) key)$/;
const ISSUED_TOKEN =
  /\b(gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{50}|glpat-[\w-]{20}|xox[abp]-[\w-]{20}|[sr]k_live_[A-Za-z\d]{20}|sk-[\w-]{32}|AKIA[A-Z\d]{16}|AIza[\w-]{35})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;
const STAND_IN = /[{<$[]|your|example|placeholder|change.?me|xxx|\.\.\.|\*\*\*/i;

function soundsSecret(name: string): boolean {
  const words = wordsOf(name).join(' ');
  return SECRET_NAME.test(words) && !HARMLESS_NAME.test(words);
}

function isUnmarked({ name, isSecret, format = 'string', choices, value, variables = {} }: Setting): boolean {
  // A fixed value asks nothing of the user, and a template is as secret as what fills it.
  const filledBy = Object.values(variables);
  const isCovered = value !== undefined && (filledBy.some((input) => input.isSecret) || !value.includes('{'));
  const isFreeText = format === 'string' && !choices?.length;
  return !isSecret && !isCovered && isFreeText && soundsSecret(name);
}

function looksReal(text: string, isSecret: boolean): boolean {
  if (STAND_IN.test(text)) return false;
  const isRandom = (text.match(/[\w+/=-]{20,}/g) ?? []).some((run) => /\d/.test(run) && /[a-z]/i.test(run));
  return ISSUED_TOKEN.test(text) || (isSecret && isRandom);
}

function urlHoldsSecret(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { password, searchParams } = new URL(url);
  const hasPassword = password !== '' && !STAND_IN.test(password) && !password.startsWith('%');
  return hasPassword || [...searchParams].some(([name, value]) => looksReal(value, soundsSecret(name)));
}

export const secretsMarked: Rule = {
  id: 'secrets-marked',
  title: 'Secrets are marked as secret',
  severity: 'required',
  fix: 'Set "isSecret": true on it.',
  check: ({ entry }) => {
    const settings = settingsOf(entry);
    if (settings.length === 0) return undefined;
    return failOn(
      settings.filter(isUnmarked).map((setting) => `The ${settingName(setting)} is not marked as secret.`),
    );
  },
};

export const noEmbeddedSecrets: Rule = {
  id: 'no-embedded-secrets',
  title: 'The file holds no secret',
  severity: 'required',
  fix: 'Revoke the credential, and have each user supply their own.',
  check: ({ entry }) => {
    if (entry.isBare) return undefined;
    const holders = settingsOf(entry).filter(({ name, isSecret, value = '', default: fallback = '' }) =>
      [value, fallback].some((text) => looksReal(text, isSecret ?? soundsSecret(name))),
    );
    const urls = entry.server.remotes.map(({ url }) => url).filter(urlHoldsSecret);
    return failOn([
      ...holders.map((setting) => `The ${settingName(setting)} has what looks like a real credential.`),
      ...urls.map((url) => `The address ${quoted(bareUrl(url))} has a credential in it.`),
      textsOf(blockOf(entry).args).some((text) => looksReal(text, false)) &&
        '"args" has what looks like a real credential.',
    ]);
  },
};
