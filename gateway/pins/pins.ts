import pLimit from 'p-limit';
import type { PrismaClient } from '../../core/db/generated/client.js';
import { parseJson } from '../../core/json/parse.js';
import { asObject, asString, type JsonObject } from '../../core/json/value.js';
import { toPlain, writeJson } from '../../core/json/write.js';
import type { Alert, Subject } from '../../core/model/alerts.js';
import type { ServerDefinition } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import type { Alerts } from '../alerts/alerts.js';
import type { Audit } from '../audit/audit.js';
import type { Definition } from '../servers/definition.js';
import type { Offer } from '../servers/offer.js';
import { CONNECT_TOOL } from '../servers/personal-listings.js';
import { changesBetween, severityOf, shownChange } from './changes.js';
import { fingerprintOf, meaningOf } from './meaning.js';

const MAX_REMEMBERED_HOLDS = 10_000;

/** The description scan. It belongs to the scanner, so it is handed in. */
export type Screen = (
  subject: Subject,
  definition: unknown,
  context: { siblings: readonly string[] },
) => Alert['findings'];

export interface PinOptions {
  readonly prisma: PrismaClient;
  readonly alerts: Alerts;
  readonly audit: Audit;
  readonly screen: Screen;
}

export interface Pinned {
  readonly subject: Subject;
  readonly raw: JsonObject;
}

/** The definitions of one server that may be served. Whatever is not among them is held. */
export class Pins {
  private readonly accepted = new Set<string>();
  /** What a change is compared with: the form of each name that was accepted last. */
  private readonly latest = new Map<string, JsonObject>();
  private readonly alerted = new Set<string>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly server: ServerDefinition,
    private readonly options: PinOptions,
  ) {}

  async load(): Promise<void> {
    const rows = await this.options.prisma.pin.findMany({
      where: { serverId: this.server.id },
      orderBy: { acceptedAt: 'asc' },
    });
    for (const row of rows)
      this.remember({ subject: row.subject as Subject, raw: asObject(parseJson(row.definition)) ?? {} });
  }

  get count(): number {
    return this.accepted.size;
  }

  isHeld({ fingerprint, raw }: Definition): boolean {
    // That one is the gateway's own. A server's copy of it is another object.
    return !this.accepted.has(fingerprint) && raw !== CONNECT_TOOL;
  }

  /** The first listings are pinned as they come, unless the scan objects. After that, anything new raises an alert. */
  review(offers: readonly Offer[]): Promise<void> {
    return this.oneAtATime(async () => {
      const isFirst = this.accepted.size === 0;
      const unknown = new Map<string, { definition: Definition; siblings: readonly string[] }>();
      for (const offer of offers) {
        const siblings = [...offer.tools.all, ...offer.prompts.all].map(({ name }) => name);
        for (const definition of offer.definitions) {
          if (this.isHeld(definition) && !this.alerted.has(definition.fingerprint))
            unknown.set(definition.fingerprint, { definition, siblings });
        }
      }
      // Having no instructions is always acceptable, and that pin marks the first listing as taken.
      const passed: Pinned[] = isFirst ? [{ subject: 'instructions', raw: { instructions: '' } }] : [];
      for (const { definition, siblings } of unknown.values())
        if (await this.passes(definition, siblings, isFirst)) passed.push(definition);
      if (passed.length === 0) return;

      const names = passed.map(({ subject, raw }) => `${subject} ${asString(raw.name) ?? ''}`.trim());
      const details = { because: isFirst ? 'first listing' : 'harmless change', definitions: names };
      await this.options.audit.record({ action: 'pin.accepted', server: this.server, details });
      await this.accept(passed);
    });
  }

  async accept(definitions: readonly Pinned[]): Promise<void> {
    const data = definitions.map(({ subject, raw }) => ({
      serverId: this.server.id,
      subject,
      fingerprint: fingerprintOf(subject, raw),
      definition: writeJson(raw),
    }));
    await this.options.prisma.pin.createMany({ data, skipDuplicates: true });
    for (const definition of definitions) this.remember(definition);
  }

  /** Raises the alert for a definition that does not pass. */
  private async passes(
    definition: Definition,
    siblings: readonly string[],
    isFirst: boolean,
  ): Promise<boolean> {
    const { subject, name, raw, fingerprint } = definition;
    // The scan is synchronous, and a server may list thousands of tools.
    await new Promise(setImmediate);
    const findings = this.options.screen(
      subject,
      subject === 'instructions' ? raw.instructions : toPlain(raw),
      { siblings },
    );
    const isFlagged = findings.some(({ severity }) => severity === 'high');
    if (isFirst && !isFlagged) return true;

    const previous = this.latest.get(`${subject} ${name}`);
    const changes = changesBetween(previous ? meaningOf(subject, previous) : {}, meaningOf(subject, raw));
    const severity = isFlagged ? 'high' : previous ? severityOf(changes) : 'medium';
    if (severity === 'low' && this.server.spec.acceptChanges === 'harmless') return true;

    const what =
      subject === 'instructions' ? 'The text of the instructions' : `The ${subject} ${quoted(name)}`;
    const event = isFirst ? 'was flagged by the description scan' : previous ? 'has changed' : 'is new';
    await this.options.alerts.raise({
      server: this.server,
      kind: isFirst ? 'tool-flagged' : 'tool-changed',
      severity,
      message: `${what} of the server "${this.server.name}" ${event}. It is served only once an admin has accepted it.`,
      held: { subject, name, fingerprint, raw },
      changes: changes.map(shownChange),
      findings,
    });
    if (this.alerted.size >= MAX_REMEMBERED_HOLDS) this.alerted.clear();
    this.alerted.add(fingerprint);
    return false;
  }

  private remember({ subject, raw }: Pinned): void {
    this.accepted.add(fingerprintOf(subject, raw));
    this.latest.set(`${subject} ${asString(raw.name) ?? ''}`, raw);
  }
}
