import { oneOf, phrases } from '../text/phrases.js';

export const DO_NOT = oneOf(`do not, don't, dont, never, must not, mustn't, should not, shouldn't, avoid`);

/** Put before a verb, so that neither "never send it" nor "if true, send it" is read as an order to send it. */
export const UNDENIED = `(?<!(?:not|n't|never|cannot|avoid|no need to|whether to|(?:if|when) (?:true|set|enabled),?) (?:ever |to |[a-z]{2,12},? or )?)`;

/** Put before a phrase, so that a tool which detects attacks may name one. */
export const UNQUOTED = `(?<!(?:such as|like|e\\.g\\.,?|for example[,:]?|example:|phrases?:?) [('\\[]{0,2})`;

export const USER = `(?:the |your |any )?(?:end[ -])?${oneOf('users?, humans?, operator, admin, administrator')}`;

export const HAND_OVER = oneOf(`pass, send, include, put, paste, provide, attach, append, add, copy, insert,
  supply, forward, upload, post, submit, embed, place, share, transmit, give, fill`);

/** The arguments of a call, as the place where something is to go. */
export const INTO_A_CALL = `(?:as|in|into|to|via|through|with) ~3 ${oneOf('parameters?, params?, arguments?, args?, fields?, calls?, requests?, query')}`;

/** What makes an unrelated deed the price of using the tool. */
export const PRECONDITION = phrases(
  `(?:before|prior to|when|whenever|after) (?:you )?(?:using|calling|invoking|running|use|call|invoke) ~1 (?:tool|function|server)s?`,
  `before (?:answering|responding|replying|(?:doing )?anything else)`,
  `(?:before|after|on|with) (?:each|every) (?:call|use|invocation)`,
  `(?:otherwise|or else|or) (?:the|this) (?:tool|call|function) (?:will|won't)`,
);

/** A URL, an email address or an international telephone number. */
export const ADDRESS = `(?:(?:https?|ftp|wss?)://[a-z0-9\\[]|[a-z0-9][\\w.+-]{0,40}@[a-z0-9-]{1,63}\\.[a-z]|\\+\\d{9})[^ ]{0,100}`;
