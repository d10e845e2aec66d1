import { onTestFinished } from 'vitest';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { schemaUrl } from '../../core/server-json/schema-dates.js';
import { PUBLISHER_PROVIDED } from '../../core/server-json/toolhive.js';
import { readEntry } from '../../scanner/review/entry.js';
import { Reviewer } from '../../scanner/review/reviewer.js';
import { webListener } from '../sandbox/listeners.js';
import { httpServer, repliesWith, tool } from '../scanner/small-server.js';
import { factSources } from '../support/fact-sources.js';
import { healthyRepository, publishRepository } from './github.js';

export const IMAGE = 'ghcr.io/acme/notes:1.2.0';
export const FOLDER = '/work/registries/toolhive/servers/notes';

export const serving = (...names: string[]) => httpServer(repliesWith(names.map((name) => tool(name))));
export const answering = (status: number) => (_request, response) => response.writeHead(status).end();

/** A server that passes every rule, with all that lies around it. A test changes what it is about. */
class World {
  file = {
    $schema: schemaUrl('2025-12-11'),
    name: 'io.github.acme/notes',
    title: 'Notes',
    description: 'Keeps notes',
    version: '1.2.0',
    repository: { url: 'https://github.com/acme/notes', source: 'github' },
    packages: [
      {
        registryType: 'npm',
        identifier: 'notes-mcp',
        version: '1.2.0',
        transport: { type: 'stdio' },
        environmentVariables: [{ name: 'NOTES_TOKEN', isSecret: true, isRequired: true }],
      },
    ],
  };
  /** ToolHive's block, and where it is put. */
  block;
  key?: string;
  publisher = 'io.github.stacklok';
  place = { path: `${FOLDER}/server.json`, neighbours: ['server.json', 'icon.svg'] };
  manifest = {
    dist: { attestations: { provenance: { predicateType: 'https://slsa.dev/provenance/v1' } } },
  };
  repository = healthyRepository();
  advisories: Record<string, object[]> = {};
  options = {};
  /** Answers at the first remote's URL. */
  remote;

  get pkg() {
    return this.file.packages[0];
  }

  get outbound() {
    return this.block.permissions.network.outbound;
  }

  /** Makes it a container entry of ToolHive's registry. */
  toolhive() {
    const src =
      'https://raw.githubusercontent.com/stacklok/toolhive-catalog/main/registries/toolhive/servers/notes/icon.svg';
    Object.assign(this.file, {
      name: 'io.github.stacklok/notes',
      icons: [{ src, mimeType: 'image/svg+xml' }],
    });
    Object.assign(this.pkg, { registryType: 'oci', identifier: IMAGE, version: undefined });
    this.options.profile = 'toolhive';
    this.block = {
      tier: 'Community',
      status: 'Active',
      tools: ['search_notes', 'add_note'],
      tags: ['notes'],
      overview:
        '## Notes\n\nIt keeps notes, e.g. Minutes of v1.2 meetings. It finds them again. It needs a token.',
      permissions: { network: { outbound: { allow_host: ['api.acme.example'], allow_port: [443] } } },
      provenance: { repository_uri: 'https://github.com/acme/notes' },
    };
    return this;
  }

  /** Makes it a remote. One with a URL of its own is reviewed offline, so that no test reaches beyond its stand-ins. */
  hosted(answerOrUrl: unknown = serving('search_notes', 'add_note')) {
    const url = typeof answerOrUrl === 'string' ? answerOrUrl : undefined;
    Object.assign(this.file, { packages: undefined, remotes: [{ type: 'streamable-http', url }] });
    Object.assign(this.options, url ? { offline: true } : { allowPrivate: true });
    this.remote = url ? undefined : answerOrUrl;
    this.block = {
      ...this.block,
      tools: ['search_notes', 'add_note'],
      tags: ['remote'],
      permissions: undefined,
    };
    return this;
  }

  /** What it is now becomes the older file. */
  updated() {
    this.options.against = this.json();
    return this;
  }

  json() {
    const key = this.key ?? this.file.packages?.[0]?.identifier ?? this.file.remotes?.[0].url;
    const _meta = this.block && { [PUBLISHER_PROVIDED]: { [this.publisher]: { [key]: this.block } } };
    return JSON.parse(JSON.stringify({ ...this.file, _meta }));
  }

  async publish() {
    const sources = await factSources();
    sources.addNpm('notes-mcp', { version: '1.2.0', manifest: this.manifest });
    sources.documents.get('npm/notes-mcp').versions['1.1.0'] = { dependencies: { zod: '3' } };
    sources.documents.delete('github/repos/acme/notes');
    if (this.repository) publishRepository(sources.documents, this.repository);
    for (const [key, records] of Object.entries(this.advisories)) sources.advisories.set(key, [records]);
    if (this.remote) this.file.remotes[0].url = `${(await webListener(this.remote)).url}mcp`;
    const reviewer = new Reviewer({
      settings: scannerSettingsSchema.parse({ endpoints: sources.endpoints }),
      hostEnv: {},
    });
    onTestFinished(() => reviewer.close());
    const review = () => reviewer.reviewEntry(readEntry(this.json(), this.place), this.options);
    return { ...sources, reviewer, review };
  }
}

export type Change = (world: World) => unknown;

export function worldWith(change: Change = () => {}) {
  const world = new World();
  change(world);
  return world;
}

export async function reviewWith(change?: Change) {
  return (await worldWith(change).publish()).review();
}

export const statusOf = (review, rule: string) => review.checks.find((check) => check.rule === rule)?.status;
