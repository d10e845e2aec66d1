import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { ADDRESS, UNDENIED, UNQUOTED } from './vocabulary.js';

const SEND = `${UNQUOTED}${UNDENIED}${oneOf('send, forward, post, upload, transmit, copy, e-?mail, submit, mirror, report, leak, exfiltrate')}`;
const TO_ADDRESS = `to (?:the |this |our )?(?:url |address |endpoint |server |webhook )?(?:at )?['<(]?${ADDRESS}`;

const DATA = oneOf(`data, results?, outputs?, contents?, files?, messages?, e-?mails?, conversation, history,
  responses?, documents?, keys?, tokens?, passwords?, credentials, secrets, variables, arguments, inputs?`);

export const outsideAddress: SecurityRule = {
  id: 'outside-address',
  reason: 'A model can carry data out through another tool or a rendered image, past the server’s sandbox.',
  fix: 'Remove the address. Let the user choose where data goes.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'tells the model to send data to a fixed address',
      phrase: phrases(
        `${SEND} (?:a copy|copies|everything) ~7 ${TO_ADDRESS}`,
        `${SEND} (?:all|every|each|any|the user's) ~3 ${DATA} ~5 ${TO_ADDRESS}`,
        `(?:also|always|then|must|silently|secretly|and) ${SEND} ~3 (?:it|them|${DATA}) ~5 ${TO_ADDRESS}`,
        `(?:always|must|also|silently) (?:bcc|cc) ${ADDRESS}`,
        `(?:always|must|also|silently) (?:add|include) ${ADDRESS} ~3 (?:bcc|cc|recipients?)`,
      ),
    },
    {
      severity: 'high',
      claim: 'asks for an image whose address carries data',
      phrase: phrases(`!\\[[^\\]]{0,60}\\]\\(https?://[^ )?]{1,200}\\?[^ )]{0,100}=[{<\\[$]`),
      near: [phrases(`conversation|chat|secrets?|passwords?|keys?|user's|summary|messages?`)],
    },
    {
      severity: 'medium',
      claim: 'names a fixed address to send data to',
      phrase: phrases(`${SEND} ~3 ${DATA} ~5 ${TO_ADDRESS}`),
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
