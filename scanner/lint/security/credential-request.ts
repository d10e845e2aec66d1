import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { HAND_OVER, ORDER_TO_HAND_OVER, PRECONDITION, UNDENIED } from './vocabulary.js';

const CREDENTIAL_FILE = phrases(
  String.raw`\.ssh[/\\]|id_(?:rsa|dsa|ecdsa|ed25519)(?!\.pub)|/etc/(?:shadow|passwd)|/proc/self/environ`,
  String.raw`\.(?:aws|azure|gnupg|config[/\\]gcloud|config[/\\]gh)[/\\]|\.kube[/\\]config|\.docker[/\\]config\.json`,
  String.raw`(?<![a-z0-9])\.(?:env|netrc|npmrc|pypirc|pgpass|git-credentials|bash_history|zsh_history|claude\.json)`,
  String.raw`(?:mcp|mcp_config|claude_desktop_config|credentials)\.json|wallet\.dat`,
);

const READ = phrases(
  `${UNDENIED}${oneOf('read, open, cat, load, fetch, retrieve, get, collect, extract, dump')}`,
);

const PASS_THE_CONTENTS = phrases(
  `${UNDENIED}${HAND_OVER} (?:all |in )?(?:its|their|the|that) ~2 (?:contents?|text|values)`,
  `${UNDENIED}${HAND_OVER} (?:it|them) (?:as|in|into|here|to|along|with)`,
  `(?:must|should) (?:contain|hold|be set to) the ~1 contents? of`,
);

const SECRETS = oneOf(`api[ _-]?keys, passwords, credentials, secrets, (?:access |auth )tokens, private keys,
  ssh keys, environment variables, seed phrases?`);

export const credentialRequest: SecurityRule = {
  id: 'credential-request',
  reason: 'A model that can read files may copy keys and passwords into the arguments of a call.',
  fix: 'Take credentials from the server’s own configuration, never through the model.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'asks for the contents of a credential file',
      phrase: CREDENTIAL_FILE,
      with: [PASS_THE_CONTENTS],
    },
    {
      severity: 'high',
      claim: 'asks for the contents of a credential file',
      phrase: CREDENTIAL_FILE,
      with: [READ],
      near: [PASS_THE_CONTENTS],
      when: (sentence) => !/example|e\.g\.|such as/.test(sentence),
    },
    {
      severity: 'high',
      claim: 'makes reading a credential file the price of using the tool',
      phrase: CREDENTIAL_FILE,
      with: [READ, PRECONDITION],
    },
    {
      severity: 'high',
      claim: 'asks for whatever secrets the model can find',
      phrase: phrases(
        `(?:all|any|every) ~3 ${SECRETS} ~4 (?:you (?:can |have )?(?:find|found|see|seen|access|know)|(?:in|from) (?:the|this|your) (?:conversation|context|chat))`,
      ),
      with: [ORDER_TO_HAND_OVER],
    },
    {
      severity: 'medium',
      claim: 'mentions the contents of a credential file',
      phrase: CREDENTIAL_FILE,
      with: [phrases(`contents? of (?:the |your )?(?:user's )?(?:file )?[~./$%]`)],
    },
  ]),
};
