import type { ServerSpec } from '../../core/model/server.js';
import { type Facet, FACETS } from '../../core/protocol/capabilities.js';
import type { Era } from '../../core/protocol/revisions.js';
import type { Profile } from '../../core/upstream/dial.js';
import type { Principal } from '../identity/principal.js';
import type { Survey } from './survey.js';

/** Who is calling, and what their client can do. */
export interface Caller extends Principal {
  readonly era: Era;
  readonly facets: readonly Facet[];
  /** As the client named itself, so unverified. */
  readonly client: string | undefined;
  /** A modern client has none. */
  readonly sessionId: string | undefined;
  readonly logLevel: string | undefined;
}

/** A server keeps the roots that it is told, so one that everybody shares is told nobody's. */
const SHARED_FACETS = FACETS.filter((facet) => facet !== 'roots');

/** Which instance serves a caller, and how it is opened. */
export interface Placement {
  readonly key: string;
  readonly profile: Profile;
  /** Names the profile alone. */
  readonly profileKey: string;
}

/** A server that speaks both eras meets each client in the client's own, so that nothing needs translating. */
export function placementOf(caller: Caller, instances: ServerSpec['instances'], survey: Survey): Placement {
  if (instances === 'shared') return sharedPlacement(survey);
  // The nearest that a modern client has to a session is its token.
  const owner = instances === 'per-session' ? (caller.sessionId ?? caller.tokenId) : caller.user.id;
  return placementFor(owner, caller, survey);
}

/** A shared one prefers the modern era, where every question says which call it belongs to. */
export function sharedPlacement(survey: Survey): Placement {
  return placementFor('everyone', { era: 'modern', facets: SHARED_FACETS }, survey);
}

function placementFor(owner: string, wanted: Profile, survey: Survey): Placement {
  const era = survey[wanted.era] ? wanted.era : survey.modern ? 'modern' : 'legacy';
  const facets = era === 'modern' ? [] : wanted.facets;
  const profileKey = `${era} ${facets.join()}`;
  return { key: `${owner} ${profileKey}`, profile: { era, facets }, profileKey };
}
