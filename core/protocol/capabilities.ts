import { asObject, isObject, type JsonObject } from '../json/value.js';

/** The client capabilities that we relay. A legacy server may list different tools for each. */
export const FACETS = ['form', 'url', 'sampling', 'sampling-tools', 'roots'] as const;
export type Facet = (typeof FACETS)[number];

export function facetsOf(capabilities: JsonObject): Facet[] {
  const elicitation = asObject(capabilities.elicitation);
  const sampling = asObject(capabilities.sampling);
  const declared: Record<Facet, boolean> = {
    // An elicitation capability that names no mode means forms.
    form: elicitation !== undefined && (isObject(elicitation.form) || !isObject(elicitation.url)),
    url: isObject(elicitation?.url),
    sampling: sampling !== undefined,
    'sampling-tools': isObject(sampling?.tools),
    roots: isObject(capabilities.roots),
  };
  return FACETS.filter((facet) => declared[facet]);
}

/** What we declare to a server on a client's behalf. Extensions and tasks are not policed, so never declared. */
export function capabilitiesFor(facets: readonly Facet[]): JsonObject {
  const flag = (facet: Facet): JsonObject | undefined => (facets.includes(facet) ? {} : undefined);
  return {
    elicitation: (flag('form') ?? flag('url')) && { form: flag('form'), url: flag('url') },
    sampling: (flag('sampling') ?? flag('sampling-tools')) && { tools: flag('sampling-tools') },
    roots: flag('roots') && { listChanged: true },
  };
}

/** A server's request to the client. */
export interface Question {
  readonly method: string;
  readonly params: JsonObject;
}

/** The capability that a client needs to answer this, or undefined if it is no question that we relay. */
export function facetNeededFor({ method, params }: Question): Facet | undefined {
  switch (method) {
    case 'elicitation/create':
      return params.mode === 'url' ? 'url' : 'form';
    case 'sampling/createMessage':
      return params.tools === undefined ? 'sampling' : 'sampling-tools';
    case 'roots/list':
      return 'roots';
    default:
      return undefined;
  }
}
