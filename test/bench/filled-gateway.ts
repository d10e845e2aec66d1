import { randomBytes } from 'node:crypto';
import { Keyring } from '../../core/secrets/keyring.js';
import { openTrail } from '../audit/harness.js';
import { query } from '../support/database.js';
import { startGateway, until } from '../support/gateway.js';
import { writeCalls } from './audit-load.js';

/** A gateway with so many sealed calls on record, and what writing them cost. They are written as by a second replica. */
export async function startFilledGateway(size) {
  const [master, signing] = [randomBytes(32), randomBytes(32)];
  const env = {
    GATEHOUSE_MASTER_KEY: master.toString('base64'),
    GATEHOUSE_SIGNING_KEY: signing.toString('base64'),
  };
  const gateway = await startGateway({ env });
  const sql = async (text) => (await query(gateway.databaseUrl, text))[0];
  await gateway.stop();
  const keyring = Keyring.unwrap(
    master,
    (await sql(`SELECT value FROM settings WHERE key = 'keyring'`)).value,
  );
  const trail = await openTrail({ url: gateway.databaseUrl, keys: { keyring, signing } });
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  await writeCalls(trail.audit.calls, 0, size);
  await until(
    'sealing',
    async () => (await trail.seal()) && !(await sql('SELECT 1 FROM audit_pending LIMIT 1')),
    600_000,
  );
  const { user, system } = process.cpuUsage(cpu);
  const seconds = (performance.now() - started) / 1000;
  await trail.close();
  await sql('VACUUM ANALYZE');
  await sql('CHECKPOINT');
  await gateway.start();
  return { gateway, seconds, cpuMicroseconds: user + system };
}
