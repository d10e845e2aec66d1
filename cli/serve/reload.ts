import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { keysNeedingRestart } from '../../gateway/declarations.js';
import type { Gateway } from '../../gateway/gateway.js';
import { checkMounts } from './sandboxes.js';
import { readSettings, type ServeOptions, type Settings } from './settings.js';

/** The file is read rather than watched, since editors and orchestrators swap files, links and whole folders. */
const REREAD_MS = 1000;

export interface Reloading {
  readonly options: ServeOptions;
  readonly settings: Settings;
  readonly gateway: Gateway;
  readonly sandboxes: Sandboxes;
  readonly log: Logger;
}

/** Reloads the config file when it has changed, and on SIGHUP. Returns what ends that. */
export function followConfigFile({
  options,
  settings,
  gateway,
  sandboxes,
  log,
}: Reloading): () => Promise<void> {
  const path = settings.file?.path;
  if (path === undefined) return async () => undefined;
  const oneAtATime = pLimit(1);
  let [previous, tried]: (string | undefined)[] = [];

  const reload = async (): Promise<void> => {
    try {
      const next = await readSettings(options, settings.env);
      await checkMounts(next, sandboxes);
      const waiting = keysNeedingRestart(settings.config, next.config);
      if (await gateway.redeclare(next)) log.info('Reloaded the config file');
      if (waiting.length > 0) log.warn(`A change to ${waiting.join(', ')} takes effect at the next start.`);
    } catch (error) {
      log.error(`The config file was not reloaded, and the old one stays in force. ${messageOf(error)}`);
    }
  };
  const look = async (): Promise<void> => {
    const content = await readFile(path, 'latin1').catch(() => undefined);
    // A file that is half written may well be valid, so it must read the same twice.
    const isSettled = content === previous && content !== undefined && content.trim() !== '';
    previous = content;
    if (!isSettled || content === tried) return;
    tried = content;
    await reload();
  };

  const timer = setInterval(() => oneAtATime.pendingCount === 0 && void oneAtATime(look), REREAD_MS).unref();
  const onHangUp = (): void => void oneAtATime(reload);
  // In a terminal the signal means that its window was closed.
  if (!process.stdout.isTTY) process.on('SIGHUP', onHangUp);
  return () => {
    clearInterval(timer);
    oneAtATime.clearQueue();
    process.off('SIGHUP', onHangUp);
    return oneAtATime(async () => undefined);
  };
}
