import { EventEmitter, on } from 'node:events';
import { asString } from '../../core/json/value.js';
import { toPlain } from '../../core/json/write.js';
import { OperatorError } from '../../core/model/errors.js';
import { fillReferences } from '../../core/model/references.js';
import type { Installation } from '../../core/model/sandbox.js';
import type { ScanResult, Scans, ScanTarget } from '../../core/model/scan.js';
import { type ServerDefinition, sourceOf } from '../../core/model/server.js';
import type { Survey } from './survey.js';

const FIRST_SCORE_DEADLINE_MS = 90_000;

/** What the scanner has said of one server. Calls read it from memory, so a scanner outage cannot block one. */
export class ServerScores extends EventEmitter<{ result: [ScanResult] }> {
  /** By version, since an upgrade is scored while the old install still serves. */
  private readonly results = new Map<string | null, ScanResult>();

  constructor(
    private readonly server: ServerDefinition,
    private readonly scans: Scans,
  ) {
    super();
  }

  of(installation: Installation | undefined): ScanResult | undefined {
    return this.results.get(this.versionOf(installation));
  }

  /** Scores that rest on a name alone are no scores: a registry that is down must not make a package look safe. */
  receive(result: ScanResult): void {
    const { kind, reference } = sourceOf(this.server.spec);
    if (result.source.kind !== kind || result.source.reference !== reference) return;
    if (result.identified || result.version === null) this.results.set(result.version, result);
    this.emit('result', result);
  }

  request(
    installation: Installation | undefined,
    survey: Survey | undefined,
    why: 'changed' | 'demand',
  ): Promise<void> {
    return this.scans.request(this.targetOf(installation, survey), why);
  }

  /** Resolves once this install of a package has a score. */
  async awaitFirst(installation: Installation | undefined, signal: AbortSignal): Promise<void> {
    const version = this.versionOf(installation);
    if (version === null || this.results.has(version)) return;
    const done = new AbortController();
    const results = on(this, 'result', { signal: AbortSignal.any([signal, done.signal]) }) as AsyncIterable<
      [ScanResult]
    >;
    const timer = setTimeout(() => done.abort(), FIRST_SCORE_DEADLINE_MS);
    let problem = 'The scanner has not answered.';
    try {
      await this.request(installation, undefined, 'demand');
      for await (const [result] of results) {
        if (result.version !== version) continue;
        if (result.identified) return;
        problem = result.facts.find((fact) => fact.problem)?.problem ?? problem;
        break;
      }
    } catch (error) {
      if (!done.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      done.abort();
    }
    throw new OperatorError(`The package is not served before it has a Safety score. ${problem}`);
  }

  private versionOf(installation: Installation | undefined): string | null {
    const { npm, pypi } = this.server.spec;
    return (npm ?? pypi) === undefined ? null : (installation?.version ?? '');
  }

  private targetOf(installation: Installation | undefined, survey: Survey | undefined): ScanTarget {
    const { id, name, spec } = this.server;
    const listing = survey?.legacy ?? survey?.modern;
    return {
      serverId: id,
      name,
      source: sourceOf(spec),
      installed: installation && { name: installation.name, version: installation.version },
      bin: spec.bin,
      // A start test is given no secrets.
      args: spec.args.map((arg) => fillReferences({ arg }, () => 'placeholder').arg ?? arg),
      installScripts: spec.installScripts,
      listed: listing && {
        tools: listing.tools.items.map(toPlain),
        prompts: listing.prompts.items.map(toPlain),
        resources: listing.resources.items.length + listing.resourceTemplates.items.length,
        instructions: asString(listing.hello.instructions),
      },
    };
  }
}
