import type { Remote, ServerJson } from '../../../core/model/server-json.js';
import type { Reach } from '../../../core/net/guarded-dispatcher.js';
import { fieldsOf, textOf } from '../../facts/fields.js';
import { testHosted } from '../../probe/hosted.js';
import {
  type Evidence,
  factsOf,
  NO_PROJECT,
  releaseOf,
  type RemoteAnswer,
  type Seen,
  unchecked,
  unseenRepository,
} from '../evidence.js';
import type { ReviewInquiry } from './inquiry.js';
import { findAdvisoriesOfSource, findInRegistry, findOlderRelease, unseenPackage } from './packages.js';
import { findRepository, findSource } from './repository.js';

const REMOTE_SECONDS = 20;
const MAX_LOOKED_UP = 20;
const TOO_MANY = unchecked(`A review looks up only ${MAX_LOOKED_UP} packages and ${MAX_LOOKED_UP} remotes.`);

interface Extent {
  readonly reach: Reach;
  /** For an update to the same server, the file that it replaces. The repository is then not assessed in full. */
  readonly replaces?: ServerJson;
}

/** Whatever cannot be found out becomes a reason, and never an error. */
export async function gatherEvidence(
  inquiry: ReviewInquiry,
  server: ServerJson,
  { reach, replaces }: Extent,
): Promise<Evidence> {
  const answers = server.remotes.map(async (remote, index) => ({
    remote,
    answer: index < MAX_LOOKED_UP ? await contact(inquiry, remote, reach) : TOO_MANY,
  }));
  const [remotes, rest] = await Promise.all([Promise.all(answers), lookUp(inquiry, server, replaces)]);
  return { ...rest, remotes };
}

async function lookUp(
  inquiry: ReviewInquiry,
  server: ServerJson,
  replaces: ServerJson | undefined,
): Promise<Omit<Evidence, 'remotes'>> {
  const listed = await Promise.all(
    server.packages.map(async (pkg, index) => ({
      package: pkg,
      ...(index < MAX_LOOKED_UP ? await findInRegistry(inquiry, pkg) : unseenPackage(TOO_MANY)),
    })),
  );
  const source = await findSource(inquiry, server.repository?.url, listed);
  const { url, project } = factsOf(source) ?? {};
  const subfolder = server.repository?.subfolder ?? /\/tree\/[^/]+\/([^?#]+)/.exec(url ?? '')?.[1];
  const repository = project
    ? await findRepository(inquiry, project, subfolder, replaces !== undefined)
    : unseenRepository('status' in source ? source : NO_PROJECT);
  const packages = await Promise.all(
    listed.map(async (found) => ({
      ...found,
      olderRelease: releaseOf(found) && (await findOlderRelease(inquiry, found.package, replaces)),
      advisories:
        found.advisories ??
        (await findAdvisoriesOfSource(inquiry, found.package, repository.tags, server.version)),
    })),
  );
  return { source, repository, packages };
}

async function contact(
  { options, signal }: ReviewInquiry,
  remote: Remote,
  reach: Reach,
): Promise<Seen<RemoteAnswer>> {
  const variables = new Map(Object.entries(remote.variables ?? {}));
  const url = remote.url.replaceAll(/\{([^{}]+)\}/g, (placeholder, name: string) => {
    const input = variables.get(name);
    return input?.value ?? input?.default ?? placeholder;
  });
  const { outcome, reason, listed } = await testHosted({
    url,
    reach,
    signal,
    hostEnv: options.hostEnv,
    seconds: REMOTE_SECONDS,
  });
  if (outcome === 'unsupported') return unchecked(reason);
  if (outcome !== 'verified') return { facts: { outcome, reason } };
  return {
    facts: { outcome, tools: (listed?.tools ?? []).flatMap((tool) => textOf(fieldsOf(tool).name) ?? []) },
  };
}
