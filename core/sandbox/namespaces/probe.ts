import { realpath } from 'node:fs/promises';
import { withDeadline } from '../../async/deadline.js';
import { messageOf } from '../../model/errors.js';
import { defaultAccount, isRoot } from '../accounts.js';
import { keepTail } from '../child-program.js';
import { Network } from '../egress/network.js';
import { findProgram } from '../paths.js';
import { supervise } from '../supervise.js';
import { makeFolder } from '../support-files.js';
import { findBubblewrap } from './bubblewrap.js';
import { NamespacesDriver } from './driver.js';
import { programSteps } from './host-programs.js';
import { systemSteps } from './mount-plan.js';
import { findUtilLinux, SYSTEM_PATH } from './util-linux.js';

const TRIAL_MS = 30_000;

/**
 * Gives the first mechanism that really runs a program here, since distributions and containers forbid
 * namespaces in many ways. Rejects with what each one said.
 */
export async function findNamespaces(
  dataDir: string,
  stateDir: string,
  searchPath: string,
): Promise<NamespacesDriver> {
  if (process.platform !== 'linux') throw new Error('they exist only on Linux');
  const found = (await findProgram('setpriv', SYSTEM_PATH)) ?? (await findProgram('setpriv', searchPath));
  if (found === undefined) throw new Error('"setpriv", from util-linux, is not installed');
  const setpriv = await realpath(found);
  await makeFolder(stateDir, 0o711);
  const steps = [...(await systemSteps(dataDir)), ...(await programSteps('node', process.execPath))];
  const candidates = {
    bubblewrap: () => findBubblewrap(searchPath),
    'util-linux': () => findUtilLinux(stateDir, setpriv),
  };

  const failures = new Map<string, string>();
  // Root inside a container often lacks the privilege, yet may make user namespaces like anyone else.
  for (const privileged of isRoot() ? [true, false] : [false]) {
    for (const [name, find] of Object.entries(candidates)) {
      try {
        const driver = new NamespacesDriver(await find(), privileged, {
          stateDir,
          searchPath,
          setpriv,
          steps,
        });
        await runTrial(driver);
        return driver;
      } catch (error) {
        failures.set(name, `${name}: ${messageOf(error).replace(/^The \S+ sandbox did not start: /, '')}`);
      }
    }
  }
  throw new Error([...failures.values()].join('; '));
}

async function runTrial(driver: NamespacesDriver): Promise<void> {
  const program = await driver.start(
    {
      serverName: 'trial',
      program: { runner: 'node', command: 'node' },
      args: ['--version'],
      env: {},
      mounts: [],
      account: defaultAccount(),
      limits: { memoryMb: 64, cpus: 1, processes: 32, scratchMb: 1 },
      network: new Network({ serverId: '', egress: () => [], gatewayPort: () => undefined, onAttempt() {} }),
    },
    AbortSignal.timeout(TRIAL_MS),
  );
  const trial = supervise(program);
  const said = keepTail(trial.stdout, trial.stderr);
  try {
    const exit = await withDeadline(trial.exited, TRIAL_MS, 'a trial run did not end');
    if (exit.code !== 0) throw new Error(said() || `a trial run ${exit.description}`);
  } finally {
    await trial.stop();
  }
}
