import { workerData } from 'node:worker_threads';
import pg from 'pg';
import { serveTasks } from '../../../core/async/threads.js';
import type { ThreadSettings } from './inspect-log.js';
import { inspectPage, type Page } from './inspect-page.js';
import { BEGIN_SNAPSHOT } from './snapshot.js';

// A thread that inspects pages over a connection of its own, in the snapshot of its parent.

const { connection, snapshot } = workerData as ThreadSettings;
const db = new pg.Client(connection);
// A lost connection also fails the next query.
db.on('error', () => undefined);
await db.connect();
try {
  await db.query(`${BEGIN_SNAPSHOT}; SET TRANSACTION SNAPSHOT ${pg.escapeLiteral(snapshot)}`);
  await serveTasks((page: Page) => inspectPage(db, page));
} finally {
  await db.end();
}
