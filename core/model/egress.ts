import { z } from 'zod';

/** One entry of a server's `egress` list. */
export const egressGrantSchema = z.string().min(1);

/** Connections that a server tried to make. A flood arrives as one entry with a `count` above 1. */
export interface EgressAttempt {
  readonly serverId: string;
  readonly host: string;
  readonly port: number;
  readonly allowed: boolean;
  /** Why it was blocked. */
  readonly reason?: 'not-listed' | 'private-address' | 'gateway-address';
  readonly count: number;
}
