import { type ConfigFile, defaultConfig, loadConfig } from '../../core/config/load.js';
import { OperatorError } from '../../core/model/errors.js';
import type { ScanReport, ScanTarget } from '../../core/model/scan.js';
import { printableLines } from '../../core/text/printable.js';
import { assess } from '../../scanner/assess.js';
import type { Dossier } from '../../scanner/facts/dossier.js';
import { cacheInMemory } from '../../scanner/facts/fact-cache.js';
import { identityOf } from '../../scanner/facts/package-identity.js';
import { Researcher } from '../../scanner/facts/researcher.js';
import { lintManifest } from '../../scanner/lint/index.js';
import type { Tested } from '../../scanner/probe/start-test.js';
import { note, print, printJson } from '../output.js';
import { formatReport } from './report.js';
import { readTarget } from './target.js';

export interface ScanOptions {
  readonly start: boolean;
  readonly bin?: string;
  readonly minSafety?: number;
  readonly minQuality?: number;
  readonly config?: string;
  readonly json?: boolean;
}

interface Setting {
  readonly config: ConfigFile['config'];
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
}

const UNSCORED = { score: null, floor: null, band: 'unscored', flags: [], unknown: [] };

export async function scan(server: string, args: readonly string[], options: ScanOptions): Promise<void> {
  const target = readTarget(server, args, options.bin);
  const hostEnv = process.env;
  const config =
    options.config === undefined ? defaultConfig() : (await loadConfig(options.config, hostEnv)).config;
  const setting = { config, hostEnv, signal: interruption() };

  const dossier = await research(target, setting);
  const isMissing = dossier?.release.fault === 'missing';
  if (isMissing)
    throw new OperatorError(`${dossier.release.problem} Check the name, and that you may read it.`);
  const tested = options.start ? await startTest(target, dossier, setting) : undefined;
  const report: ScanReport = {
    ...assess(dossier, tested?.listed, new Date()),
    startTest: tested?.startTest ?? null,
    lint: tested?.listed ? lintManifest(tested.listed) : null,
  };

  if (options.json) await printJson({ source: target.source, ...report, safety: report.safety ?? UNSCORED });
  else await print(printableLines(formatReport(dossier?.package.name ?? target.source.reference, report)));
  for (const shortfall of shortfalls(report, options)) {
    note(shortfall);
    process.exitCode = 1;
  }
  // A connection that a firewall left hanging must not keep a finished scan alive.
  process.stdout.write('', () => setTimeout(() => process.exit(), 200).unref());
}

/** The first Ctrl-C lets the sandbox be cleared away. A second one ends the process as usual. */
function interruption(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const)
    process.once(name, () => stop.abort(new OperatorError('The scan was interrupted.')));
  return stop.signal;
}

async function research(
  target: ScanTarget,
  { config, hostEnv, signal }: Setting,
): Promise<Dossier | undefined> {
  const pkg = identityOf(target);
  if (!pkg) return undefined;
  const options = { settings: config.scanner, registries: config.sandbox.registries, hostEnv };
  const researcher = new Researcher(options, cacheInMemory());
  return researcher.research(pkg, { maxAgeMs: 0, signal }).finally(() => researcher.close());
}

async function startTest(
  target: ScanTarget,
  dossier: Dossier | undefined,
  { config, hostEnv, signal }: Setting,
): Promise<Tested> {
  const [{ runStartTest }, { withDisposableSandboxes }] = await Promise.all([
    import('../../scanner/probe/start-test.js'),
    import('./disposable.js'),
  ]);
  // The version that was scored is the one that is started.
  const version = dossier?.release.facts?.version;
  const installed = dossier && version !== undefined ? { name: dossier.package.name, version } : undefined;
  const options = {
    chosenBy: 'admin',
    settings: config.scanner.startTest,
    hostEnv,
    signal,
    onProgress: note,
  } as const;
  return withDisposableSandboxes(config.sandbox, hostEnv, (sandboxes) =>
    runStartTest({ ...target, installed }, { ...options, sandboxes }),
  );
}

function shortfalls(report: ScanReport, { minSafety, minQuality }: ScanOptions): string[] {
  const below = (name: string, score: number | undefined, least: number | undefined): string[] => {
    if (least === undefined) return [];
    if (score === undefined || !report.identified)
      return [`It has no ${name} score that could be held to ${least}.`];
    return score < least ? [`${name} is ${score}, which is under ${least}.`] : [];
  };
  return [
    ...below('Safety', report.safety?.score, minSafety),
    ...below('Quality', report.quality?.score, minQuality),
    ...(report.startTest?.outcome === 'failed' ? ['It failed the start test.'] : []),
  ];
}
