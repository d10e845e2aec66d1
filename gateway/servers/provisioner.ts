import type { Logger } from 'pino';
import { backoffMs } from '../../core/async/backoff.js';
import type { ServerState } from '../../core/model/api.js';
import { messageOf } from '../../core/model/errors.js';
import type { Installation } from '../../core/model/sandbox.js';
import { sourceOf } from '../../core/model/server.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { shorten } from '../../core/text/printable.js';
import type { Profile } from '../../core/upstream/dial.js';
import { AccessError, UpstreamError } from '../../core/upstream/errors.js';
import type { Listing } from '../../core/upstream/listing.js';
import type { Bearer } from '../../core/upstream/transports/http-endpoint.js';
import type { Audit } from '../audit/audit.js';
import { listWithAccess } from '../connections/listers.js';
import type { ServerAccess } from '../connections/server-access.js';
import { Launcher, type LauncherOptions } from './launcher.js';
import { withoutResources } from './personal-listings.js';
import type { ServerScores } from './scores.js';
import type { ServerStore, StoredServer } from './server-store.js';
import { type Survey, takeSurvey } from './survey.js';

const MAX_ERROR_LENGTH = 50_000;
const MAX_RETRY_MS = 300_000;
/** Retries begin at a second: sooner, and the error would hardly be seen. */
const RETRY_HEAD_START = 2;

export interface ProvisionerOptions {
  readonly sandboxes: Sandboxes;
  readonly store: ServerStore;
  readonly audit: Audit;
  /** Spreads out the starts of many servers. */
  readonly inTurn: <T>(work: () => Promise<T>) => Promise<T>;
  readonly redact: (text: string) => string;
  readonly log: Logger;
}

/** Takes a server from its entry to being callable: install, score, survey. Tries again, with backoff, until it is. */
export class Provisioner {
  launcher: Launcher | undefined;
  installation: Installation | undefined;
  survey: Survey | undefined;
  error: string | undefined;
  progress: string | undefined;
  /** The attempt under way. Never rejects. */
  attempt: Promise<void> | undefined;
  private setUp: Promise<void> | undefined;
  private awaitsAccount = false;
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  private readonly lifetime = new AbortController();

  constructor(
    private readonly server: StoredServer,
    private readonly launch: LauncherOptions,
    private readonly options: ProvisionerOptions,
    private readonly scores: ServerScores,
    private readonly access: ServerAccess,
    /** Given nothing where the server lists nothing until an account is connected. */
    private readonly onSurveyed: (survey: Survey | undefined) => Promise<void>,
  ) {
    ({ installation: this.installation, survey: this.survey } = server);
  }

  get state(): ServerState {
    if (this.error !== undefined) return 'failed';
    if (this.launcher) return this.survey ? 'ready' : this.awaitsAccount ? 'unconnected' : 'starting';
    return this.installation || sourceOf(this.server.spec).kind === 'command' ? 'starting' : 'installing';
  }

  /** Does whatever is still missing, and takes a fresh survey. */
  run(): Promise<void> {
    clearTimeout(this.retry);
    return (this.attempt ??= this.provision()
      .then(
        () => this.noteSuccess(),
        (error: unknown) => this.noteFailure(error),
      )
      .finally(() => ([this.attempt, this.progress] = [undefined, this.nextStep])));
  }

  /** After a change of accounts, which an attempt that is under way may have missed. */
  runAgain(): void {
    this.awaitsAccount = false;
    void (this.attempt?.then(() => this.run()) ?? this.run());
  }

  /** Settles when the attempt under way has made the server callable, or has failed. */
  whenCallable(): Promise<void> | undefined {
    return this.survey ? this.setUp : this.attempt;
  }

  /** Lists once with these credentials, apart from any survey. */
  async probe(profile: Profile, bearer: Bearer | undefined): Promise<Listing> {
    if (!this.launcher) throw new UpstreamError('unavailable', 'is not set up');
    return this.launcher.probe(profile, this.lifetime.signal, bearer);
  }

  /** Resolves the source anew. The old install stays in service unless the new one starts and lists. */
  async upgrade(): Promise<void> {
    await this.attempt;
    try {
      const launcher = await this.prepare(undefined);
      const installation = launcher.prepared?.installation;
      await this.scores.awaitFirst(installation, this.lifetime.signal);
      const survey = await this.surveyWith(launcher, undefined);
      if (installation) await this.keep(installation);
      this.launcher = launcher;
      await this.adopt(survey);
      this.noteSuccess();
    } catch (error) {
      await this.scores.request(this.installation, this.survey, 'changed');
      throw error;
    } finally {
      this.progress = this.nextStep;
    }
  }

  noteSuccess(): void {
    if (this.error !== undefined)
      this.options.log.info({ server: this.server.name }, 'The server works again');
    [this.error, this.failures] = [undefined, 0];
  }

  noteFailure(error: unknown): void {
    if (this.lifetime.signal.aborted) return;
    const text = shorten(this.options.redact(describeFailure(error)), MAX_ERROR_LENGTH);
    const [summary] = text.split('\n');
    if (summary !== this.error?.split('\n')[0]) {
      this.options.log.warn({ server: this.server.name }, summary);
      this.options.audit.note({ action: 'server.failed', server: this.server, details: { error: summary } });
    }
    this.error = text;
    clearTimeout(this.retry);
    this.retry = setTimeout(
      () => void this.run(),
      backoffMs(++this.failures + RETRY_HEAD_START, MAX_RETRY_MS),
    );
  }

  async stop(): Promise<void> {
    this.lifetime.abort(new UpstreamError('closed', 'was stopped'));
    clearTimeout(this.retry);
    await this.attempt;
  }

  private get nextStep(): string | undefined {
    return this.state === 'unconnected'
      ? `waiting for an account to be connected at ${this.access.link}`
      : undefined;
  }

  private async provision(): Promise<void> {
    if (!this.launcher) await (this.setUp = this.installAndScore());
    if (this.launcher) await this.adopt(await this.surveyWith(this.launcher, this.survey));
  }

  /** A package is not run, even to list its tools, before it has a score. */
  private async installAndScore(): Promise<void> {
    await this.access.load();
    const launcher = await this.prepare(this.installation);
    const installation = launcher.prepared?.installation;
    // Kept before scoring, so that a failed look-up cannot lead to another version being installed.
    if (installation && !this.installation) await this.keep(installation);
    await this.scores.awaitFirst(installation, this.lifetime.signal);
    this.launcher = launcher;
  }

  private async prepare(locked: Installation | undefined): Promise<Launcher> {
    if (this.server.spec.url !== undefined) return new Launcher(this.launch, undefined);
    const prepared = await this.options.sandboxes.prepare(this.server, {
      locked,
      managedBy: this.server.managedBy,
      onProgress: (step) => this.report(step),
      signal: this.lifetime.signal,
    });
    return new Launcher(this.launch, prepared);
  }

  private async keep(installation: Installation): Promise<void> {
    const { version, digest } = installation;
    await this.options.audit.record({
      action: 'server.installed',
      server: this.server,
      details: { version, digest },
    });
    await this.options.store.saveInstall(this.server, installation);
    this.installation = installation;
  }

  private surveyWith(launcher: Launcher, previous: Survey | undefined): Promise<Survey | undefined> {
    if (!previous && this.error === undefined && !this.awaitsAccount) this.report('listing its tools');
    const { signal } = this.lifetime;
    return listWithAccess(this.access, (bearer) =>
      takeSurvey(
        (profile, timeoutMs) => this.options.inTurn(() => launcher.probe(profile, signal, bearer, timeoutMs)),
        previous,
      ),
    );
  }

  /** While no account is connected, what the server listed last stays in place. */
  private async adopt(taken = this.survey): Promise<void> {
    this.lifetime.signal.throwIfAborted();
    const survey = taken && this.access.mode === 'per-user' ? withoutResources(taken) : taken;
    this.awaitsAccount = !survey;
    await this.onSurveyed(survey);
    if (!survey) return;
    await this.options.store.saveSurvey(this.server, survey);
    this.scores.request(this.installation, survey, 'changed').catch((error: unknown) => {
      this.options.log.warn({ server: this.server.name }, `Cannot ask for a scan: ${messageOf(error)}`);
    });
  }

  private report(step: string): void {
    this.progress = step;
    this.options.log.info(`${this.server.name}: ${step}`);
  }
}

function describeFailure(error: unknown): string {
  if (!(error instanceof UpstreamError)) return messageOf(error);
  const lead = error instanceof AccessError ? ' ' : ' Its last output:\n';
  return `The server ${error.message}.${error.detail ? lead + error.detail : ''}`;
}
