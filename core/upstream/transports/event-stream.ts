import { MAX_MESSAGE_BYTES } from '../../protocol/jsonrpc.js';
import { excerptOf } from '../unreadable.js';
import { LineReader } from './line-reader.js';
import type { Excerpt } from './transport.js';

export interface EventHandlers {
  event(type: string, data: string): void;
  oversized(excerpt: Excerpt): void;
}

/** Where a stream got to, and how long the server wants us to wait before we resume it. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

/**
 * Reads server-sent events until the stream ends. It is built on our line reader because one event over
 * the size limit must cost one call and leave the stream readable.
 */
export async function readEventStream(
  body: AsyncIterable<Buffer>,
  handlers: EventHandlers,
  position: StreamPosition = {},
): Promise<void> {
  let type = '';
  let data: string[] = [];
  let size = 0;

  const dispatch = (): void => {
    const text = data.join('\n');
    if (size > MAX_MESSAGE_BYTES) handlers.oversized(excerptOf(text));
    else if (text !== '') handlers.event(type || 'message', text);
    [type, data, size] = ['', [], 0];
  };

  const readField = (line: string): void => {
    const [prefix = '', field] = /^\uFEFF?(data|event|id|retry)(?:: ?|$)/.exec(line) ?? [];
    const value = line.slice(prefix.length);
    if (field === 'event') type = value;
    else if (field === 'id' && /^[ -~]{1,1024}$/.test(value)) position.lastEventId = value;
    else if (field === 'retry' && /^\d+$/.test(value)) position.retryMs = Number(value);
    else if (field === 'data') {
      size += value.length + 1;
      if (size > MAX_MESSAGE_BYTES) data = [(data[0] ?? value).slice(0, 256)];
      data.push(value);
    }
  };

  const lines = new LineReader(MAX_MESSAGE_BYTES, {
    line: (line) => (line === '' ? dispatch() : readField(line)),
    oversized: ({ head, tail }) => handlers.oversized({ head: head.replace(/^data: ?/, ''), tail }),
  });
  for await (const chunk of body) lines.push(chunk);
}
