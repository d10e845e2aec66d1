import type { Logger } from 'pino';
import type { Database } from '../../core/db/database.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import type { EndpointOptions } from '../facts/endpoints.js';

export interface ScannerOptions extends EndpointOptions {
  readonly database: Database;
  readonly sandboxes: Sandboxes;
  readonly log: Logger;
}
