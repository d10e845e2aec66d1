import type { ServerJson } from '../model/server-json.js';
import { isFields } from '../model/unchecked.js';

type Fields = Readonly<Record<string, unknown>>;

export const PUBLISHER_PROVIDED = 'io.modelcontextprotocol.registry/publisher-provided';
export const TOOLHIVE_NAMESPACE = 'io.github.stacklok';

/** The block in which ToolHive's registry declares tools, permissions and provenance. All of it is a claim. */
export interface Extension {
  readonly publisher: string;
  /** Should equal the first package's identifier, or the first remote's URL. */
  readonly key: string;
  readonly fields: Fields;
}

const OWN_FIELDS = ['tier', 'tools', 'permissions', 'provenance', 'overview', 'oauth_config'];

/** The block is found even under the wrong publisher or key, so that what it declares can still be judged. */
export function extensionOf(server: ServerJson): Extension | undefined {
  const blocks = objectsIn(server._meta?.[PUBLISHER_PROVIDED]).flatMap(([publisher, byKey]) =>
    objectsIn(byKey)
      .filter(([, fields]) => publisher === TOOLHIVE_NAMESPACE || OWN_FIELDS.some((name) => name in fields))
      .map(([key, fields]) => ({ publisher, key, fields })),
  );
  const expected = extensionKeyOf(server);
  return blocks.find(({ key }) => key === expected) ?? blocks[0];
}

export function extensionKeyOf({ packages, remotes }: ServerJson): string | undefined {
  return packages[0]?.identifier ?? remotes[0]?.url;
}

function objectsIn(value: unknown): [string, Fields][] {
  return Object.entries(isFields(value) ? value : {}).filter((entry): entry is [string, Fields] =>
    isFields(entry[1]),
  );
}
