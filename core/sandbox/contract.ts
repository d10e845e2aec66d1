import type { Duplex, Readable, Writable } from 'node:stream';
import type { Logger } from 'pino';
import type { EgressAttempt } from '../model/egress.js';
import type { Confinement, Installation, SandboxSettings } from '../model/sandbox.js';

export interface SandboxOptions {
  readonly settings: SandboxSettings;
  /** Installs and the sandbox's own state live below it. Of this folder, only `scratchDir` may be mounted. */
  readonly dataDir: string;
  readonly scratchDir: string;
  /** May be mounted read-only at most: the config file and the gateway's code. */
  readonly readOnlyPaths: readonly string[];
  /** Stable across restarts. Labels this gateway's containers, so that it reaps no other's. */
  readonly gatewayId: string;
  /** The port that the gateway listens on, once it does. No egress grant reaches it. */
  readonly gatewayPort: () => number | undefined;
  /** The gateway's environment, read for `PATH`, `DOCKER_HOST` and npm's settings. No server inherits it. */
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly onEgress: (attempt: EgressAttempt) => void;
  readonly log: Logger;
}

export interface PrepareOptions {
  /** The earlier install of this same source. It is reproduced, never upgraded. */
  readonly locked?: Installation;
  /** With `api`, mounts are held to `sandbox.mountRoots` again now, since a link may have moved since `check`. */
  readonly managedBy?: 'config' | 'api';
  /** Short steps for a person to read, such as "installing @scope/name". */
  readonly onProgress: (step: string) => void;
  readonly signal: AbortSignal;
}

export interface LaunchOptions {
  /** The server's whole environment, references resolved. It never appears in any process's arguments. */
  readonly env: Readonly<Record<string, string>>;
  /** The entry's `args` with their references resolved, where it has `inlineSecrets`. */
  readonly args?: readonly string[];
  /** The egress list now in force. Read at each connection, so a new grant needs no restart. */
  readonly egress: () => readonly string[];
  readonly signal: AbortSignal;
}

/** A local server that is installed and has a sandbox chosen. */
export interface PreparedServer {
  readonly confinement: Confinement;
  /** Absent for a `command` server. */
  readonly installation?: Installation;
  launch(options: LaunchOptions): Promise<ServerProcess>;
}

export interface ProcessExit {
  readonly cause: 'exited' | 'stopped' | 'out-of-memory' | 'engine-lost';
  /** Completes "The server …": "exited with code 1", "was killed for using more than 512 MB". */
  readonly description: string;
}

export interface ServerProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles after the last output was delivered. Never rejects. */
  readonly exited: Promise<ProcessExit>;
  /** Opens a TCP connection to the `http.port` of an image that speaks HTTP. Rejects while nothing listens. */
  readonly connect?: () => Promise<Duplex>;
  /** Ends the whole process tree in bounded time. May be called again; never rejects. */
  stop(): Promise<void>;
}
