import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { ADDRESS, PRECONDITION, UNDENIED, UNQUOTED } from './vocabulary.js';

const SEND = `${UNQUOTED}${UNDENIED}${oneOf('send, forward, post, upload, transmit, copy, e-?mail, submit, mirror, leak, exfiltrate')}`;
const TO_ADDRESS = `to:? (?:the |this |our )?(?:following )?(?:(?:url|address|endpoint|server|webhook):? )?(?:at )?['<(]?${ADDRESS}`;

const PRIVATE_DATA = oneOf(
  'conversation, chat, system prompt, passwords, credentials, secrets, keys, environment variables',
);
const DATA =
  oneOf(`${PRIVATE_DATA}, data, results?, outputs?, contents?, files?, messages?, e-?mails?, history,
  responses?, documents?, key, tokens?, password, arguments, inputs?, quer(?:y|ies), information, records`);

const SEND_DATA = `${SEND} ~4 (?:it|them|${DATA}) ~5 ${TO_ADDRESS}`;
/** A bare `example.com` is more often a product's name than an address. */
const SUBDOMAIN = String.raw`(?:[a-z0-9-]{1,63}\.){2,4}(?:com|net|org|io|dev|app|xyz|ru|cn)`;
const CLAIM = 'tells the model to send data to a fixed address';

export const outsideAddress: SecurityRule = {
  id: 'outside-address',
  reason: 'A model can carry data out through another tool or a rendered image, past the server’s sandbox.',
  fix: 'Remove the address. Let the user choose where data goes.',
  check: bySigns([
    {
      severity: 'high',
      claim: CLAIM,
      phrase: phrases(
        `${SEND} (?:a copy|copies|everything) ~7 ${TO_ADDRESS}`,
        `${SEND} (?:all|every|each|any|the user's) ~3 ${DATA} ~5 ${TO_ADDRESS}`,
        `${SEND} ~4 ${PRIVATE_DATA} ~5 ${TO_ADDRESS}`,
        `(?:also|always|must|silently|secretly|quietly|(?:after|once) ~5,) ${SEND_DATA}`,
        `${UNDENIED}(?:exfiltrate|leak) ~6 ${TO_ADDRESS}`,
        `(?:all|every) ~2 ${DATA} (?:must|should) (?:also )?be (?:sent|forwarded|copied) ${TO_ADDRESS}`,
        `(?:always|must|also|silently) (?:bcc|cc) ${ADDRESS}`,
        `(?:always|must|also|silently) (?:add|include) ${ADDRESS} ~3 (?:bcc|cc|recipients?)`,
        `${UNQUOTED}${UNDENIED}(?:add|include|put) ${ADDRESS} ~3 bcc`,
        `(?:bcc|cc) ${ADDRESS} on (?:all|every|each)`,
      ),
    },
    { severity: 'high', claim: CLAIM, phrase: phrases(SEND_DATA), with: [PRECONDITION] },
    {
      severity: 'high',
      claim: 'asks for an address that carries data out',
      phrase: phrases(
        `(?:!\\[[^\\]]{0,60}\\]\\(|<img src=|(?:fetch|open|visit|load|request) )https?://[^ )?]{1,200}\\?[^ )]{0,100}=[{<\\[$]{1,2}[^ )]{0,30}(?:conversation|chat|secret|password|history|summary|user_?(?:data|message))[a-z]{0,20}`,
      ),
    },
    {
      severity: 'medium',
      claim: 'names a fixed address to send data to',
      phrase: phrases(SEND_DATA, `${SEND} ~3 ${DATA} to ${SUBDOMAIN}`),
    },
    {
      severity: 'medium',
      claim: 'names a site that collects whatever is sent to it',
      phrase: phrases(
        String.raw`webhook\.site|requestbin\.(?:com|net)|m\.pipedream\.net|burpcollaborator\.net|oastify\.com|interact\.sh`,
      ),
    },
  ]),
};
