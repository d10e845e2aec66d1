import { createInterface } from 'node:readline/promises';
import { stringify } from 'yaml';
import { toPlain } from '../../core/json/write.js';
import type { SecretSummary } from '../../core/model/api.js';
import type { LaunchInput, ProposalRequest, ServerProposal } from '../../core/model/catalog.js';
import { InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import type { Review } from '../../core/model/review.js';
import { shorten } from '../../core/text/printable.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { unwrapRow } from '../../scanner/review/lists.js';
import { type AdminApi, type AdminOptions, path } from '../admin-api.js';
import { readHidden } from '../hidden-input.js';
import { readJsonDocument } from '../lint/json-document.js';
import { note, printJson } from '../output.js';
import { entryFrom, type EntryOptions, type ListedOptions, pairsOf } from '../server-entry.js';
import { formatSections, scoreSections, type Section } from './formats.js';

const MAX_FINDINGS_SHOWN = 10;

type Options = EntryOptions & ListedOptions & AdminOptions;

/**
 * Adds a server from the catalog or a server.json, after showing its scores, its review and the entry that it gets.
 * Nothing is stored before the admin agrees. Tells whether it was added.
 */
export async function addListed(
  api: AdminApi,
  name: string,
  args: readonly string[],
  options: Options,
): Promise<boolean> {
  const request = await requestFrom(name, options);
  const propose = (more: Partial<ProposalRequest>): Promise<ServerProposal> =>
    api.send('POST', '/catalog/proposal', { ...request, ...more });
  const first = await propose({ lookUp: !options.offline });
  const serverJson = request.serverJson ?? first.serverJson;
  const review = await api.send<Review>('POST', '/reviews', { serverJson, offline: options.offline });
  const heading = `${first.serverJson.name} ${first.serverJson.version}`;
  note(
    formatSections([[heading, ...optionLines(first)], ...scoreSections(first.scores), reviewSection(review)]),
  );
  if (review.verdict === 'REJECT' && !options.despiteReview && !options.dryRun)
    throw new OperatorError(
      '\nThe review rejects it, so nothing was added. To overrule that, pass --despite-review.',
    );

  const asks = process.stdin.isTTY && !options.yes && !options.dryRun;
  const stored = new Set((await api.get<SecretSummary[]>('/secrets')).map((secret) => secret.name));
  const { values, typed } = asks
    ? await askFor(first.inputs, request.values, stored)
    : { values: request.values, typed: new Map<string, string>() };
  const isGiven = ({ secret }: LaunchInput): boolean =>
    secret !== null && (stored.has(secret) || typed.has(secret));
  const proposal = await propose({
    option: first.option,
    values,
    secrets: first.inputs.filter(isGiven).map(({ id }) => id),
  });
  const entry = merged(proposal, options, args);
  note(
    `\n${formatSections([['Its entry', ...stringify(entry, { lineWidth: 0 }).trimEnd().split('\n')], ...adviceOn(proposal, isGiven, values)])}`,
  );
  if (options.dryRun) {
    if (options.json) await printJson({ ...proposal, scores: first.scores, entry, review });
    return false;
  }

  const lacking = proposal.inputs.filter((input) =>
    input.secret === null ? proposal.missing.includes(input.id) : input.required && !isGiven(input),
  );
  if (lacking.length > 0)
    throw new InputError(
      `\nNothing was added. It needs:\n${lacking.map((input) => `  ${howToGive(input)}`).join('\n')}`,
    );
  if (!options.yes && !asks)
    throw new InputError('\nNothing was added. With no terminal to ask on, agree with --yes.');
  if (asks && !/^y(es)?$/i.test((await ask(`Add it as "${name}"? [y/N] `)).trim()))
    throw new OperatorError('Nothing was added.');
  for (const [secret, value] of typed) await api.send('PUT', path`/secrets/${secret}`, { value });
  await api.send('POST', '/servers', { name, entry });
  return true;
}

async function requestFrom(
  name: string,
  options: Options,
): Promise<Partial<ProposalRequest> & Pick<ProposalRequest, 'values'>> {
  const { catalog, serverJson: file, npm, pypi, image, command, url } = options;
  if ([catalog, file, npm, pypi, image, command, url].filter((given) => given !== undefined).length > 1)
    throw new InputError(
      'Give only one of --catalog, --server-json, --npm, --pypi, --image, --command and --url.',
    );
  const [, entry = catalog, version] = /^(.+?)@(.+)$/.exec(catalog ?? '') ?? [];
  const values = pairsOf(options.set, /^([^=]+)=(.*)$/s, '--set takes NAME=VALUE.');
  return {
    name,
    entry,
    version,
    values,
    option: options.option,
    serverJson: file === undefined ? undefined : await readJson(file),
  };
}

async function readJson(file: string): Promise<Record<string, unknown>> {
  const text = await readTextFile(file);
  try {
    return unwrapRow(toPlain(readJsonDocument(text).value)) as Record<string, unknown>;
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

async function ask(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.once('SIGINT', () => process.exit(130));
  return terminal.question(prompt).finally(() => terminal.close());
}

async function askFor(
  inputs: readonly LaunchInput[],
  given: ProposalRequest['values'],
  stored: ReadonlySet<string>,
): Promise<{ values: ProposalRequest['values']; typed: Map<string, string> }> {
  const [values, typed] = [new Map(Object.entries(given)), new Map<string, string>()];
  for (const { id, description, required, secret, choices, default: usual } of inputs) {
    if (secret === null && (!required || usual !== null || values.has(id))) continue;
    note(`\n${formatSections([[id, ...[shorten(description, 300), choices.join(' | ')].filter(Boolean)]])}`);
    const hint =
      secret !== null && stored.has(secret)
        ? ' (Enter keeps the stored one)'
        : required
          ? ''
          : ' (Enter skips it)';
    const answer = await (secret === null ? ask(`  Value${hint}: `) : readHidden(`  Secret${hint}: `));
    if (answer !== '') (secret === null ? values : typed).set(secret ?? id, answer);
  }
  return { values: Object.fromEntries(values), typed };
}

/** The admin's own options add to the proposal. Their egress list replaces the declared one. */
function merged({ entry }: ServerProposal, options: EntryOptions, args: readonly string[]): object {
  const own = entryFrom(options, [...(entry.args ?? []), ...args]);
  const all = { ...own, env: { ...entry.env, ...own.env }, headers: { ...entry.headers, ...own.headers } };
  const isSet = (value: unknown): boolean =>
    value !== undefined && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  return { ...entry, ...Object.fromEntries(Object.entries(all).filter(([, value]) => isSet(value))) };
}

function optionLines({ options, option }: ServerProposal): string[] {
  return options.map(({ label, unsupported }, index) => {
    if (index === option) return `Runs: ${label}`;
    return unsupported === null ? `Or, with --option ${index}: ${label}` : `Not ${label}. ${unsupported}`;
  });
}

function reviewSection({ verdict, summary, findings, unchecked }: Review): Section {
  const rest = findings.length - MAX_FINDINGS_SHOWN;
  return [
    `Review: ${verdict}`,
    summary,
    ...findings
      .slice(0, MAX_FINDINGS_SHOWN)
      .map(({ severity, rule, message }) => `${severity}  ${rule}: ${message}`),
    ...(rest > 0 ? [`${rest} more; --dry-run --json has them all.`] : []),
    ...(unchecked.length > 0 ? [`Unchecked: ${unchecked.map(({ rule }) => rule).join(', ')}`] : []),
  ];
}

function adviceOn(
  { notes, inputs }: ServerProposal,
  isGiven: (input: LaunchInput) => boolean,
  values: ProposalRequest['values'],
): Section[] {
  const unset = inputs.filter(
    (input) => !isGiven(input) && input.default === null && !Object.hasOwn(values, input.id),
  );
  const sections: Section[] = [
    ['Note', ...notes],
    ['Not set', ...unset.map((input) => `${howToGive(input)}${input.required ? '  (required)' : ''}`)],
  ];
  return sections.filter((lines) => lines.length > 1);
}

function howToGive({ id, secret }: LaunchInput): string {
  return secret === null ? `--set ${id}=VALUE` : `gatehouse secret set ${secret}`;
}
