import { openChannel } from './channel.js';
import { answerQuery } from './dns.js';
import { runForwarder } from './forwarder.js';
import { FORWARDER } from './messages.js';
import { routeThroughProxy } from './preload.js';
import { splice } from './splice.js';

// The functions of this folder enter a sandbox as their own source text, so that they are type-checked
// with the rest and a runner image needs nothing but `node`. Each may use only its parameters and globals.

type Part = ((...args: never[]) => unknown) | object | number | undefined;

function callAsScript(main: (parts: never) => void, parts: Readonly<Record<string, Part>>): string {
  const fields = Object.entries(parts).map(
    ([name, part]) => `${name}: ${typeof part === 'function' ? part.toString() : JSON.stringify(part)}`,
  );
  // tsx wraps inner functions in a call to `__name`.
  return `const __name = (named) => named;\n(${main.toString()})({ require, ${fields.join(', ')} });\n`;
}

/** Arguments for `node`. The flags keep this mostly idle process small. */
export function forwarderArguments(fd?: number): string[] {
  const script = callAsScript(runForwarder, { openChannel, answerQuery, splice, address: FORWARDER, fd });
  return ['--max-semi-space-size=1', '--v8-pool-size=1', '-e', script];
}

export function preloadScript(): string {
  return callAsScript(routeThroughProxy, { splice, address: FORWARDER });
}
