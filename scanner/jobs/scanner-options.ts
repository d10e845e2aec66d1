import type { Logger } from 'pino';
import type { Database } from '../../core/db/database.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import type { EndpointOptions } from '../facts/endpoints.js';

export interface ScannerOptions extends EndpointOptions {
  /** Where the two run apart, a gateway only stores requests and reads results, and a scanner only works. */
  readonly only?: 'gateway' | 'scanner' | undefined;
  readonly database: Database;
  readonly sandboxes: Sandboxes;
  readonly log: Logger;
}
