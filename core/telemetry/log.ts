import { type Logger, pino } from 'pino';
import { InputError } from '../model/errors.js';
import { printableLines } from '../text/printable.js';

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** Readable on a terminal, JSON otherwise. Always on stderr, since stdout carries results. */
export async function createLog(level = 'info'): Promise<Logger> {
  if (!LEVELS.includes(level))
    throw new InputError(`GATEHOUSE_LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  const options = { level, base: undefined, serializers: { err: describeError } };
  if (!process.stderr.isTTY) {
    const formatters = { level: (label: string) => ({ level: label }) };
    return pino({ ...options, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  }
  const { build } = await import('pino-pretty');
  const readable = build({
    destination: 2,
    sync: true,
    singleLine: true,
    translateTime: 'SYS:HH:MM:ss',
    messageFormat: (entry, messageKey) => printableLines(String(entry[messageKey])),
  });
  return pino(options, readable);
}

/** Database and HTTP errors carry rows and requests in their other properties. */
function describeError(error: unknown): object {
  return error instanceof Error ? { type: error.name, message: error.message, stack: error.stack } : {};
}
