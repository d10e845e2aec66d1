import { createHash } from 'node:crypto';
import { OperatorError } from '../../core/model/errors.js';
import type { Installation } from '../../core/model/sandbox.js';
import type { ScanTarget } from '../../core/model/scan.js';
import { serverSpecSchema } from '../../core/model/server.js';
import type { PreparedServer } from '../../core/sandbox/contract.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { printable, shorten } from '../../core/text/printable.js';
import { type Ecosystem, pinnedReference } from '../facts/package-identity.js';
import { listOnce } from './list-once.js';
import { needsAnotherSystem, unsupported, type Verdict } from './verdict.js';

const SCRATCH = '/tmp';
const MAX_REASON_LENGTH = 600;
/** Troubles of this gateway, or of its settings, which say nothing about the package. */
const NOT_ITS_FAULT =
  /could not be reached|answered with status (?!404)|has several programs|was not found beside node|exited with code 127|no usable wheels|Building .*is disabled/;

export interface PackageTest {
  readonly ecosystem: Ecosystem;
  readonly target: Omit<ScanTarget, 'listed'>;
  readonly sandboxes: Sandboxes;
  readonly seconds: number;
  readonly onProgress: (step: string) => void;
  readonly signal: AbortSignal;
}

/**
 * The id under which a server's test copy runs. It is not the server's, whose install it must not touch,
 * and it is always the same, so that the next test clears away what a crash left.
 */
function testCopyId(serverId: string): string {
  const digits = createHash('sha256').update(`start test of ${serverId}`).digest('hex');
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** Installs a copy of its own, starts it with no secrets, mounts or network, and deletes it. */
export async function testPackage(test: PackageTest): Promise<Verdict> {
  const { args, serverId } = test.target;
  try {
    const { verdict, installation } = await installAndList(test, args);
    const isPath = (arg: string): boolean => arg.startsWith('/') && arg !== SCRATCH;
    if (verdict.outcome !== 'failed' || !installation || !args.some(isPath)) return verdict;

    // Its paths are mounts that the test withholds. Most such servers are content with any folder.
    const second = await installAndList(
      test,
      args.map((arg) => (isPath(arg) ? SCRATCH : arg)),
      installation,
    );
    return second.verdict.outcome === 'verified'
      ? { ...second.verdict, reason: 'It listed its tools, with an empty folder in place of its paths.' }
      : unsupported(`Its arguments name paths that the test does not mount. ${verdict.reason}`);
  } finally {
    await test.sandboxes.discard(testCopyId(serverId));
  }
}

async function installAndList(
  { ecosystem, target, sandboxes, seconds, onProgress, signal }: PackageTest,
  args: readonly string[],
  locked?: Installation,
): Promise<{ verdict: Verdict; installation?: Installation }> {
  const { source, installed, bin, installScripts } = target;
  const reference = installed
    ? pinnedReference(ecosystem, source.reference, installed.version)
    : source.reference;
  const { data: spec } = serverSpecSchema.safeParse({ [ecosystem]: reference, bin, args, installScripts });
  if (!spec) return { verdict: unsupported('Its name, version or arguments are not ones that can be run.') };

  let hasSandbox = false;
  const noteStep = (step: string): void => {
    hasSandbox ||= step.startsWith('installing');
    onProgress(step);
  };
  let prepared: PreparedServer | undefined;
  try {
    const server = { id: testCopyId(target.serverId), name: 'start-test', spec };
    const copy = (prepared = await sandboxes.prepare(server, { locked, onProgress: noteStep, signal }));
    onProgress('listing its tools');
    const verdict = await listOnce(
      { kind: 'local', launch: (until) => copy.launch({ env: {}, egress: () => [], signal: until }) },
      seconds,
      signal,
    );
    return { verdict, installation: copy.installation };
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof OperatorError)) throw error;
    return { verdict: judgeSetUp(error.message, hasSandbox && !prepared) };
  }
}

function judgeSetUp(message: string, wasInstalling: boolean): Verdict {
  const line = message.replace(/\s+/g, ' ');
  const reason = printable(shorten(line, MAX_REASON_LENGTH));
  if (!wasInstalling || NOT_ITS_FAULT.test(line)) return unsupported(reason);
  return needsAnotherSystem(message.split('\n')) ?? { outcome: 'failed', reason };
}
