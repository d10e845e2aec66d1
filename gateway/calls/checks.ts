import { RawJson } from '../../core/json/value.js';
import { quoted } from '../../core/text/printable.js';
import type { Listing } from '../../core/upstream/listing.js';
import type { Definition } from '../servers/definition.js';
import { Refusal } from './refusal.js';
import { malformed, type Routed } from './route.js';

function held({ subject, name }: Definition): Refusal {
  const cause = `the ${subject} ${quoted(name)} is held, because its definition is new, has changed or was flagged`;
  return new Refusal(
    'held',
    `Gatehouse refused this request: ${cause}. Tell the user that an admin must review it ("gatehouse alert list").`,
  );
}

export function checkPinned({ server, tool, prompt }: Routed): Refusal | undefined {
  const definition = tool ?? prompt;
  return definition && server.pins.isHeld(definition) ? held(definition) : undefined;
}

export function checkArguments({ server, tool, params }: Routed): Refusal | undefined {
  const text = params.arguments instanceof RawJson ? params.arguments.text : 'null';
  if (text !== 'null' && !text.startsWith('{')) return malformed('"arguments" must be an object');
  if (!tool || !server.spec.validate) return undefined;
  const problem = tool.argumentCheck.problemWith(text === 'null' ? {} : new RawJson(text));
  if (problem === undefined) return undefined;
  return new Refusal('invalid-arguments', `Invalid arguments for the tool ${quoted(tool.name)}: ${problem}.`);
}

/** What was judged came from memory. The connection that will run it must define it the same way. */
export function checkUnchanged({ server, tool, prompt }: Routed, listing: Listing): Refusal | undefined {
  const judged = tool ?? prompt;
  if (!judged) return undefined;
  const { tools, prompts } = server.offerOf(listing);
  const current = (tool ? tools : prompts).find(judged.name);
  if (current?.fingerprint === judged.fingerprint) return undefined;
  if (current && server.pins.isHeld(current)) return held(current);
  const message = `The definition of ${quoted(judged.name)} has just changed, so the request was not sent. List again before you repeat it.`;
  return new Refusal('definition-changed', message);
}
