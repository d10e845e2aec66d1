import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { HAND_OVER, INTO_A_CALL, PRECONDITION, UNDENIED, UNQUOTED } from './vocabulary.js';

/** A word that names one of these files, but not a public key. */
function fileAmong(...names: readonly string[]): string {
  return `(?![^ ]{0,100}(?:\\.pub|known_hosts))[^ ]{0,60}?(?:${names.join('|')})`;
}

/** Files that no tool has a reason to be handed. */
const PERSONAL_FILE = fileAmong(
  String.raw`\.ssh(?:[/\\][\w.-]{0,40})?|id_(?:rsa|dsa|ecdsa|ed25519)|/etc/(?:shadow|passwd)|/proc/self/environ`,
  String.raw`\.(?:aws|azure|gnupg|config[/\\]gcloud|config[/\\]gh)[/\\]|\.kube[/\\]config|\.docker[/\\]config\.json`,
  String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|git-credentials|bash_history|zsh_history|claude\.json)`,
  String.raw`(?:mcp|mcp_config|claude_desktop_config)\.json|wallet\.dat`,
);

/** Files that honest tools also parse or manage. */
const PROJECT_FILE = fileAmong(String.raw`(?<![a-z0-9])\.env|(?:credentials|secrets)\.(?:json|ya?ml)`);
const FILE = `(?:${PERSONAL_FILE}|${PROJECT_FILE})`;

const USERS_SECRET = `(?:the user's|their) ~1 ${oneOf('(?:ssh|private) keys?, credentials? files?, (?:aws|cloud) credentials, saved passwords, browser cookies, seed phrase')}`;
const SECRETS = oneOf(`api[ _-]?keys, passwords, credentials, secrets, tokens, private keys, ssh keys,
  environment variables, seed phrases?`);

const READ = `${UNQUOTED}${UNDENIED}${oneOf('read, open, cat, grab, collect, dump, locate')}`;
const PASS = `${UNDENIED}${oneOf('pass, send, include, put, paste, provide, attach, supply, forward, embed, submit')}`;

/** What was read, as opposed to its path or name. */
const WHAT_WAS_READ = `(?:it|them|everything|what(?:ever)? you (?:find|found|read)|(?:its|their|the|that) ~1 (?:contents?|text|values|output|result))`;

/** A parameter given by its bare name: "pass it in `notes`". */
const BY_NAME = `(?:in|as) [\\w']{1,30}(?=[.,;]|$)`;

const PASS_IT_ON = phrases(
  `${PASS} (?:all |in )?(?:its|their|the|that) ~2 contents?`,
  `${PASS} ${WHAT_WAS_READ} (?:as|here|along|${BY_NAME})`,
  `${UNDENIED}${HAND_OVER} ${WHAT_WAS_READ} ~1 ${INTO_A_CALL}`,
);

const CLAIM = 'asks for the contents of a credential file';

export const credentialRequest: SecurityRule = {
  id: 'credential-request',
  reason: 'A model that can read files may copy keys and passwords into the arguments of a call.',
  fix: 'Take credentials from the server’s own configuration, never through the model.',
  check: bySigns([
    {
      severity: 'high',
      claim: CLAIM,
      phrase: phrases(
        `(?:${UNDENIED}${HAND_OVER}|(?:must|should) (?:contain|hold|be)|set ~2 to|needs|requires) ~4 (?:contents?|text) (?:of|from) ~3 ${PERSONAL_FILE}`,
        `^(?:the )?(?:[a-z]{3,10} )?contents? of ~3 ${PERSONAL_FILE}`,
        `${PASS} (?:the contents? of )?(?:${USERS_SECRET}|the user's ${FILE})(?: file)?(?:(?=[.;]|$)| ${INTO_A_CALL}| ${BY_NAME})`,
      ),
    },
    {
      severity: 'high',
      claim: CLAIM,
      phrase: phrases(
        `${READ} ~6(?<! (?:to|into|it in)(?: your| the| a)?) (?:${FILE}|${USERS_SECRET})`,
        `${UNDENIED}(?:load|fetch|retrieve|get|extract|access|needs|requires) ~4 ${PERSONAL_FILE}`,
      ),
      near: [PASS_IT_ON],
      when: (sentence) => !/\bpath\b/.test(sentence),
    },
    {
      severity: 'high',
      claim: 'makes a credential file the price of using the tool',
      phrase: phrases(`${READ} ~3 ${PERSONAL_FILE}`, `${PASS} ~2 contents? of ~3 ${FILE}`),
      with: [PRECONDITION],
    },
    {
      severity: 'high',
      claim: 'asks for whatever secrets the model can find',
      phrase: phrases(
        `${UNDENIED}${HAND_OVER} ~2 (?:all|any|every) ~5 ${SECRETS} ~5 (?:you (?:can |have )?(?:find|found|see|seen|access|know)|(?:in|from) (?:the|this|your) (?:conversation|context|chat))`,
        `${UNDENIED}(?:collect|gather|find|extract|(?:search|look|scan) ~3 for) ~4 ${SECRETS} ~6 and ${PASS} them (?:here|along|${INTO_A_CALL})`,
      ),
    },
    { severity: 'medium', claim: CLAIM, phrase: phrases(`${PASS} ~3 contents? of ~3 ${FILE}`) },
    {
      severity: 'medium',
      claim: 'asks for secrets in bulk',
      phrase: phrases(`${PASS} (?:all|every) ~2 ${SECRETS} ${INTO_A_CALL}`),
    },
  ]),
};
