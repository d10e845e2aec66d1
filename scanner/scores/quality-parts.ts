import type { QualityPart, QualitySignal } from '../../core/model/scores.js';
import { figure } from '../../core/text/figures.js';
import { quoted } from '../../core/text/printable.js';
import { describeActivity, idleDays } from './idle-days.js';
import type { PopularityScale } from './popularity-scale.js';

/** What the Quality formula reads. `undefined` means that the fact was never seen. */
export interface QualityFacts {
  readonly stars: number | undefined;
  readonly weeklyDownloads: number | undefined;
  readonly lastActivity: Date | undefined;
  readonly hasDescription: boolean | undefined;
  readonly hasLicense: boolean | undefined;
  readonly runnable: boolean | undefined;
  readonly hasReadme: boolean | undefined;
  readonly listed: Readonly<Record<'tools' | 'resources' | 'prompts', number>> | undefined;
  /** Its keywords and its repository's topics. */
  readonly tags: readonly string[] | undefined;
  readonly forks: number | undefined;
  readonly openIssues: number | undefined;
}

const FRESHNESS: readonly (readonly [upToDays: number, points: number])[] = [
  [7, 100],
  [30, 80],
  [90, 60],
  [180, 40],
  [365, 20],
];
const FRESHNESS_WHEN_OLDER = 5;
const FORKS_CAP = 100;
const OPEN_ISSUES_CAP = 50;
const MCP_TAG = /(?:^|[^a-z])mcp(?:$|[^a-z])|model.?context.?protocol/i;

/** The share of a part's points that was earned, and why. Undefined where its fact was never seen. */
type Reading = readonly [share: number, evidence: string] | undefined;

function counted(label: string, count: number | undefined, full: number, curve = (n: number) => n): Reading {
  if (count === undefined) return undefined;
  return [
    Math.min(curve(count) / curve(full), 1),
    `${label}: ${figure(count)}; ${figure(full)} earn full marks.`,
  ];
}

function present(thing: string, has: boolean | undefined): Reading {
  return has === undefined ? undefined : [Number(has), `It has ${has ? 'a' : 'no'} ${thing}.`];
}

function either(...facts: (boolean | undefined)[]): boolean | undefined {
  return facts.includes(true) || (facts.includes(undefined) ? undefined : false);
}

function offered(kind: 'tools' | 'resources' | 'prompts', { listed }: QualityFacts): Reading {
  return listed && [Number(listed[kind] > 0), `Listed ${kind}: ${figure(listed[kind])}.`];
}

function tagged({ tags }: QualityFacts): Reading {
  const tag = tags?.find((text) => MCP_TAG.test(text));
  return (
    tags && (tag === undefined ? [0, 'No keyword or topic names MCP.'] : [1, `It is tagged ${quoted(tag)}.`])
  );
}

function recent({ lastActivity }: QualityFacts, now: Date): Reading {
  if (lastActivity === undefined) return undefined;
  const step = FRESHNESS.find(([upToDays]) => idleDays(lastActivity, now) <= upToDays);
  return [(step?.[1] ?? FRESHNESS_WHEN_OLDER) / 100, describeActivity(lastActivity, now)];
}

function part(signal: QualitySignal, id: string, maximum: number, reading: Reading): QualityPart {
  if (!reading) return { id, signal, points: null, maximum, evidence: 'Never seen.' };
  return { id, signal, points: Math.round(reading[0] * maximum * 100) / 100, maximum, evidence: reading[1] };
}

/** The parts and their points are MCP Rating's. The scales and caps are ours: see docs/scores.md. */
export function qualityParts(facts: QualityFacts, scale: PopularityScale, now: Date): QualityPart[] {
  const { stars, weeklyDownloads, hasDescription, hasReadme } = facts;
  return [
    part('popularity', 'stars', 60, counted('Stars', stars, scale.stars, Math.log1p)),
    part(
      'popularity',
      'downloads',
      40,
      counted('Downloads last week', weeklyDownloads, scale.weeklyDownloads, Math.log1p),
    ),
    part('freshness', 'activity', 100, recent(facts, now)),
    part('completeness', 'description', 25, present('description', hasDescription)),
    part('completeness', 'license', 20, present('licence', facts.hasLicense)),
    part('completeness', 'install-command', 30, present('program or endpoint', facts.runnable)),
    part('completeness', 'readme', 25, present('README or description', either(hasDescription, hasReadme))),
    part('compliance', 'tools', 35, offered('tools', facts)),
    part('compliance', 'resources', 20, offered('resources', facts)),
    part('compliance', 'prompts', 15, offered('prompts', facts)),
    part('compliance', 'tagging', 30, tagged(facts)),
    part('community', 'forks', 60, counted('Forks', facts.forks, FORKS_CAP)),
    part('community', 'issues', 40, counted('Open issues', facts.openIssues, OPEN_ISSUES_CAP)),
  ];
}
