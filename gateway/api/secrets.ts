import pLimit from 'p-limit';
import { z } from 'zod';
import type { JsonObject } from '../../core/json/value.js';
import { ConflictError } from '../../core/model/errors.js';
import type { SecretUse } from '../../core/model/targets.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import type { Audit } from '../audit/audit.js';
import type { ServerRegistry } from '../servers/registry.js';
import type { Targets } from '../targets/targets.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

/** Linux passes at most 128 KiB in one environment variable. */
const MAX_SECRET_LENGTH = 100_000;

const bySecretName = z.object({
  name: z
    .string()
    .regex(/^\w[\w.-]{0,99}$/, 'a secret name is up to 100 letters, digits, dots, hyphens or underscores'),
});

const valueSchema = z
  .string()
  .min(1, 'the value is empty')
  .max(MAX_SECRET_LENGTH, `the value is longer than ${MAX_SECRET_LENGTH} characters`)
  .refine((value) => !value.includes('\0'), 'the value holds a NUL character, which no process can be given');

/** Values go in and never come out. */
export function secretRoutes(
  secrets: SecretStore,
  keys: Keys,
  registry: ServerRegistry,
  audit: Audit,
  targets: Targets,
): ApiRoute[] {
  // Two rotations at once could leave one's key on disk and the other's in the database.
  const oneAtATime = pLimit(1);
  const checkUnchanged = (name: string, seen: string | null | undefined): void => {
    const updatedAt =
      secrets
        .list()
        .find((secret) => secret.name === name)
        ?.updatedAt.toISOString() ?? null;
    if (seen === undefined || seen === updatedAt) return;
    throw new ConflictError(
      seen === null
        ? `There is already a secret named "${name}".`
        : `Someone has changed "${name}" since you opened it.`,
    );
  };
  const onRecord = (name: string): JsonObject => ({
    name,
    isSet: secrets.list().some((secret) => secret.name === name),
  });
  const usersOf = (secret: string): string[] => registry.usingSecret(secret).map(({ name }) => name);
  return [
    apiRoute({
      method: 'GET',
      path: '/secrets',
      summary: 'List the names of the stored secrets',
      access: ADMINS,
      handle: (): SecretUse[] =>
        secrets.list().map(({ name, updatedAt }) => ({
          name,
          updatedAt: updatedAt.toISOString(),
          usedBy: usersOf(name),
          usedByTargets: targets.usingSecret(name),
        })),
    }),
    apiRoute({
      method: 'PUT',
      path: '/secrets/:name',
      summary: 'Store a secret, and restart the servers that use it',
      access: ADMINS,
      params: bySecretName,
      body: z.strictObject({
        value: valueSchema,
        /** The `updatedAt` of the value to replace, or null for a new secret. If it differs, the answer is 409. */
        replaces: z.iso.datetime().nullable().optional(),
      }),
      async handle({ params, body, principal }) {
        await oneAtATime(() => {
          checkUnchanged(params.name, body.replaces);
          const change = {
            actor: principal().user,
            before: onRecord(params.name),
            after: { name: params.name, isSet: true },
          };
          return audit.change({ action: 'secret.set', ...change }, () =>
            secrets.set(params.name, body.value),
          );
        });
        await Promise.all(registry.usingSecret(params.name).map((server) => server.restart()));
        return { name: params.name, usedBy: usersOf(params.name) };
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/secrets/:name',
      summary: 'Delete a secret, and stop the servers that hold it',
      access: ADMINS,
      params: bySecretName,
      async handle({ params, principal }) {
        const change = {
          actor: principal().user,
          before: onRecord(params.name),
          after: { name: params.name, isSet: false },
        };
        await oneAtATime(() =>
          audit.change({ action: 'secret.remove', ...change }, () => secrets.remove(params.name)),
        );
        await Promise.all(registry.usingSecret(params.name).map((server) => server.restart()));
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/master-key/rotate',
      summary: 'Replace the master key in the data folder, and encrypt every secret anew',
      access: ADMINS,
      async handle({ principal }) {
        const change = { actor: principal().user, before: undefined, after: undefined };
        await oneAtATime(async () => {
          await audit.change({ action: 'master-key.rotate', ...change }, () => keys.rotateMaster());
          await Promise.all([secrets.reseal(), targets.reseal()]);
        });
      },
    }),
  ];
}
