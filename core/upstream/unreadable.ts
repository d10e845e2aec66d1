import type { Excerpt } from './transports/transport.js';

const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const ID_FIRST = new RegExp(
  String.raw`^\s*\{\s*(?:${VERSION}\s*,\s*)?"id"\s*:\s*(\d+)\s*,\s*(?:${VERSION}\s*,\s*)?"(?:result|error)"`,
);
const ANSWER_FIRST = new RegExp(String.raw`^\s*\{\s*(?:${VERSION}\s*,\s*)?"(?:result|error)"`);
const ID_LAST = new RegExp(String.raw`,\s*"id"\s*:\s*(\d+)\s*(?:,\s*${VERSION}\s*)?\}\s*$`);

/**
 * Which request a response that cannot be read was meant for, so that this one call can fail at once.
 * A response has three members, so its id is at one end or next to `jsonrpc` there.
 */
export function answeredIdIn({ head, tail }: Excerpt): number | undefined {
  const digits = ID_FIRST.exec(head)?.[1] ?? (ANSWER_FIRST.test(head) ? ID_LAST.exec(tail)?.[1] : undefined);
  return digits === undefined ? undefined : Number(digits);
}

export function excerptOf(text: string): Excerpt {
  return { head: text.slice(0, 256), tail: text.slice(-256) };
}
