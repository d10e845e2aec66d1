import { z } from 'zod';

/** PEM files. The certificate file holds the chain, the server's own certificate first. */
export const tlsSchema = z.strictObject({ cert: z.string().min(1), key: z.string().min(1) });
export type TlsFiles = z.output<typeof tlsSchema>;

/** Whose `X-Forwarded-For` is believed. */
export const trustedProxiesSchema = z
  .array(
    z
      .union(
        [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()],
        'expected an address or a range, such as 10.0.0.0/24',
      )
      .refine((range) => !range.endsWith('/0'), 'this range would let any client choose its own address'),
  )
  .default([]);
