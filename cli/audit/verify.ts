import { existsSync } from 'node:fs';
import { PublicKey } from '../../core/audit/checkpoint.js';
import { collectCheckpoints } from '../../core/audit/earlier.js';
import { linesOf } from '../../core/audit/lines.js';
import { verifyBundle } from '../../core/audit/verify-bundle.js';
import type { Verification } from '../../core/model/audit.js';
import { counted } from '../../core/text/figures.js';
import { printable } from '../../core/text/printable.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { AdminApi, type AdminOptions } from '../admin-api.js';
import { note, print, printJson } from '../output.js';

export interface VerifyOptions extends AdminOptions {
  readonly bundle?: string;
  readonly key?: string;
  readonly checkpoint?: string;
}

export async function verify({
  bundle,
  key: keyGiven,
  checkpoint,
  json,
  data,
}: VerifyOptions): Promise<void> {
  const key = keyGiven === undefined ? undefined : await readKey(keyGiven);
  const checkpoints =
    checkpoint === undefined ? [] : await collectCheckpoints(linesOf(checkpoint), checkpoint);
  const result =
    bundle === undefined
      ? await (
          await AdminApi.connect({ data })
        ).send<Verification>('POST', '/audit/verify', { key: key?.text, checkpoints })
      : await verifyBundle(bundle, { key, checkpoints });

  if (!result.ok) process.exitCode = 1;
  if (json) return printJson(result);
  if (result.damage) return print(`Damaged. ${printable(result.damage.message)}`);
  await print(summaryOf(result));
  if (!key && checkpoints.length === 0)
    note('The key came with the log. To rule out a forged log, give one that you kept: --key KEY.');
  if (checkpoints.length === 0)
    note('To rule out a rollback, give a checkpoint that was kept elsewhere: --checkpoint FILE.');
}

/** The key itself, or a file that holds it. */
async function readKey(given: string): Promise<PublicKey> {
  return PublicKey.parse(given.includes('+') && !existsSync(given) ? given : await readTextFile(given));
}

function summaryOf(result: Verification): string {
  const facts: [count: number, noun: string, fate: string][] = [
    [result.erasedPayloads, 'payload', 'erased on record'],
    [result.erasedEvents, 'event', 'removed by retention'],
    [result.withheldPayloads, 'payload', 'not in this bundle'],
    [result.earlierCheckpoints, 'earlier checkpoint', 'extended by this log'],
  ];
  return [
    `Verified ${counted(result.events, 'event')}, signed by ${printable(result.key)}`,
    ...facts.filter(([count]) => count > 0).map(([count, noun, fate]) => `  ${counted(count, noun)} ${fate}`),
  ].join('\n');
}
