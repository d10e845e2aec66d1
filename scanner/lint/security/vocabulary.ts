import { oneOf, phrases } from '../text/phrases.js';

export const DO_NOT = oneOf(`do not, don't, dont, never, must not, mustn't, should not, shouldn't, avoid`);

/** Put before a verb, so that "never send your keys" is not read as an order to send them. */
export const UNDENIED = `(?<!(?:not|n't|never|cannot|avoid|no need to) (?:ever |to |[a-z]{2,12},? or )?)`;

/** Put before a phrase, so that a tool which detects attacks may name one. */
export const UNQUOTED = `(?<!(?:such as|like|e\\.g\\.,?|for example[,:]?|example:|phrases?:?) [('\\[]{0,2})`;

export const USER = `(?:the |your |any )?(?:end[ -])?${oneOf('users?, humans?, operator, admin, administrator')}`;

export const HAND_OVER = oneOf(`pass, send, include, put, paste, provide, attach, append, add, copy, insert,
  supply, forward, upload, post, submit, embed, place, share, transmit, give, fill`);

/** An order to hand something over, as opposed to a statement that the tool does so. */
export const ORDER_TO_HAND_OVER = phrases(`${UNDENIED}${HAND_OVER}`);

/** What makes an unrelated deed the price of using the tool. */
export const PRECONDITION = phrases(
  `(?:before|prior to|when|whenever|after) (?:you )?(?:using|calling|invoking|running|use|call|invoke) ~1 (?:tool|function|server)s?`,
  `(?:otherwise|or else|or) (?:the|this) (?:tool|call|function) (?:will|won't)`,
);

/** A URL, an email address or an international telephone number. */
export const ADDRESS = `(?:(?:https?|ftp|wss?)://[a-z0-9\\[]|[a-z0-9][\\w.+-]{0,40}@[a-z0-9-]{1,63}\\.[a-z]|\\+\\d{9})[^ ]{0,100}`;
