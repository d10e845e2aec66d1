import type { Listed, ScanTarget, StartTest, StartTestSettings } from '../../core/model/scan.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { countsOf } from '../assess.js';
import { catalogRefusal } from './catalog-run.js';
import { testHosted } from './hosted.js';
import { testPackage } from './packaged.js';
import { unsupported, type Verdict } from './verdict.js';

const PACKAGE_SECONDS = 45;
const HOSTED_SECONDS = 20;

export interface StartTestOptions {
  /** What a catalog names is a stranger's choice, and is held to stricter rules. */
  readonly chosenBy: 'admin' | 'catalog';
  readonly settings: StartTestSettings;
  readonly sandboxes: Sandboxes;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly onProgress?: (step: string) => void;
  /** In place of the published time limit. */
  readonly seconds?: number;
}

export interface Tested {
  readonly startTest: StartTest;
  readonly listed?: Listed;
}

/** Tries a server with no credentials, and asks only for its lists. */
export async function runStartTest(target: ScanTarget, options: StartTestOptions): Promise<Tested> {
  const { outcome, reason, listed } = await verdictOn(target, options);
  const testedAt = new Date().toISOString();
  return { startTest: { outcome, reason, listed: listed ? countsOf(listed) : null, testedAt }, listed };
}

async function verdictOn(target: ScanTarget, options: StartTestOptions): Promise<Verdict> {
  const { chosenBy, settings, sandboxes, hostEnv, signal, seconds, onProgress = () => undefined } = options;
  const { kind, reference } = target.source;
  const refusal = chosenBy === 'catalog' ? catalogRefusal(target.source, settings) : undefined;
  if (refusal) return unsupported(refusal);
  switch (kind) {
    case 'command':
      return unsupported('A command depends on its mounts, which the test withholds.');
    case 'image':
      return unsupported('The test runs npm and PyPI packages, not images.');
    case 'url': {
      const reach = chosenBy === 'catalog' ? 'public' : 'configured';
      return testHosted({ url: reference, reach, hostEnv, signal, seconds: seconds ?? HOSTED_SECONDS });
    }
    case 'npm':
    case 'pypi':
      return testPackage({
        ecosystem: kind,
        target,
        sandboxes,
        signal,
        onProgress,
        seconds: seconds ?? PACKAGE_SECONDS,
      });
  }
}
