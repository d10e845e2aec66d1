/** Where the forwarder listens inside a sandbox. Each name that is looked up gets an address under `prefix`. */
export const FORWARDER = { prefix: '127.77.', host: '127.77.0.1', port: 23_128 } as const;

/** Why the forwarder opens a stream. The gateway checks these as it would any stranger's input. */
export type Outbound =
  | { readonly kind: 'proxy' }
  | { readonly kind: 'tcp'; readonly host: string; readonly port: number }
  | { readonly kind: 'ports'; readonly host: string };

/** Why the gateway opens a stream. The forwarder writes one byte on it once it has done what was asked. */
export type Inbound =
  | { readonly kind: 'forward'; readonly loopbackPorts: readonly number[] }
  | { readonly kind: 'connect'; readonly port: number }
  | { readonly kind: 'run'; readonly argv: readonly string[]; readonly env: Readonly<Record<string, string>> }
  | { readonly kind: 'terminate' };
