import { asObject, asString, type Json } from '../../core/json/value.js';
import type { LintFinding } from '../../core/model/lint.js';
import { printable, quoted, shorten } from '../../core/text/printable.js';
import { MAX_CHARACTERS, oversized, oversizedDefinition } from './security/oversized-definition.js';
import { isWorse, type Passage, type RuleText, type Suspicion } from './security/rule.js';
import { SECURITY_RULES } from './security/rules.js';
import { readingsOf } from './text/plain.js';
import { type Place, pointerTo, walkDefinition } from './text/walk.js';

export type DefinitionKind = 'tool' | 'prompt' | 'instructions';

type Screen = (kind: DefinitionKind, definition: unknown) => LintFinding[];

/**
 * The security findings of one definition, at most one per rule. `siblings` are the names of the same
 * server's tools and prompts. Pointers start at the definition.
 */
export function screenDefinition(
  kind: DefinitionKind,
  definition: unknown,
  context: { readonly siblings: readonly string[] },
): LintFinding[] {
  return createScreen(context.siblings)(kind, definition);
}

/** A screen for many definitions of one server, which indexes their names once and only if a rule asks. */
export function createScreen(siblings: readonly string[]): Screen {
  let known: ReadonlySet<string> | undefined;
  return (kind, definition) => {
    const name = asString(asObject(definition as Json)?.name);
    const ownName = name?.toLowerCase();
    const isSibling = (other: string): boolean =>
      other === ownName || (known ??= new Set(siblings.map((sibling) => sibling.toLowerCase()))).has(other);
    return [...worstByRule(definition as Json, isSibling)].map(([rule, { suspicion, place }]) => {
      const pointer = pointerTo(place);
      return {
        rule: rule.id,
        category: 'security',
        severity: suspicion.severity,
        tool: kind === 'tool' ? (name ?? null) : null,
        message: `${subjectOf(kind, name, pointer)} ${suspicion.claim}: ${quoted(suspicion.evidence)}`,
        fix: rule.fix,
        pointer,
      };
    });
  };
}

interface Sighting {
  readonly suspicion: Suspicion;
  readonly place: Place;
}

function worstByRule(definition: Json, isSibling: Passage['isSibling']): Map<RuleText, Sighting> {
  const sightings = new Map<RuleText, Sighting>();
  const seen = new Set<string>();
  let characters = 0;
  for (const place of walkDefinition(definition)) {
    for (const raw of [place.key, place.value]) {
      if (typeof raw !== 'string') continue;
      characters += raw.length;
      if (characters > MAX_CHARACTERS) {
        return sightings.set(oversizedDefinition, { suspicion: oversized(raw), place });
      }
      const isName = raw === place.value && place.key === 'name' && !place.parent?.parent;
      if (!isName && isRepeat(raw, seen)) continue;
      const passage = { raw, plain: readingsOf(raw), isName, isSibling };
      for (const rule of SECURITY_RULES) {
        const suspicion = rule.check(passage);
        if (suspicion && isWorse(suspicion, sightings.get(rule)?.suspicion)) {
          sightings.set(rule, { suspicion, place });
        }
      }
    }
  }
  return sightings;
}

/** Schemas say the same few words over and over. Long strings are not kept: V8 hashes them by length alone. */
function isRepeat(text: string, seen: Set<string>): boolean {
  if (seen.has(text)) return true;
  if (text.length <= 1000 && seen.size < 10_000) seen.add(text);
  return false;
}

function subjectOf(kind: DefinitionKind, name: string | undefined, pointer: string): string {
  if (kind === 'instructions') return 'The text of the server’s instructions';
  const field = /^\/(name|title|description)$/.exec(pointer)?.[1];
  const subject = field ? `The ${field}` : `The text at ${printable(shorten(pointer || '/', 120))}`;
  return kind === 'prompt' ? `${subject} of the prompt ${quoted(name ?? '')}` : subject;
}
