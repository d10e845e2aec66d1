import type { Finding } from '../../facts/dossier.js';
import type { EndpointOptions, Route } from '../../facts/endpoints.js';
import type { Ask } from '../../facts/fact-source.js';
import type { Inquiry, Researcher } from '../../facts/researcher.js';
import { type Seen, unchecked } from '../evidence.js';

/** One review's access to the sources of facts. */
export interface ReviewInquiry extends Inquiry {
  readonly researcher: Researcher;
  readonly options: EndpointOptions;
}

export async function find<Facts extends object>(
  inquiry: ReviewInquiry,
  route: Route,
  question: string,
  lookUp: (ask: Ask) => Promise<Facts>,
): Promise<Seen<Facts>> {
  return seen(await inquiry.researcher.find(route, question, inquiry, lookUp));
}

/** A score makes do with the last known facts. A review does not. */
export function seen<Facts>({ facts, problem }: Finding<Facts>): Seen<Facts> {
  return facts !== undefined && problem === null
    ? { facts }
    : unchecked(problem ?? 'Its source gave no answer.');
}
