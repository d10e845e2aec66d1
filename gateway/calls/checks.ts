import { RawJson } from '../../core/json/value.js';
import { quoted } from '../../core/text/printable.js';
import type { Listing } from '../../core/upstream/listing.js';
import type { Definition } from '../servers/definition.js';
import { classify } from '../servers/risk.js';
import { READ_TOOL, WRITE_TOOL } from '../toolsets/compact/definitions.js';
import { Refusal } from './refusal.js';
import { malformed, type Routed } from './route.js';
import type { Scope } from './scope.js';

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

/** A toolset can be edited, and a tool's class changed, while a call waits. So this is checked again before the commit. */
export function checkEntrance({ server, tool, readsOnly }: Routed, scope: Scope): Refusal | undefined {
  if (!scope.includes(server) || !scope.offers(server, tool))
    return new Refusal(
      'policy',
      'Gatehouse did not send this request: an admin has just taken it out of this toolset.',
    );
  if (!readsOnly || !tool || classify(tool, server).risk === 'read') return undefined;
  return new Refusal(
    'invalid-request',
    `The tool ${quoted(tool.name)} may change things, so ${READ_TOOL} does not run it. Nothing was sent; use ${WRITE_TOOL}.`,
  );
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
