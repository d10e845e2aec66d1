import { isDeepStrictEqual } from 'node:util';
import { parse as parseJsonc } from 'jsonc-parser';
import { OperatorError } from '../../model/errors.js';
import { encodingOf } from '../../text/read-text-file.js';
import type { Client } from '../clients.js';
import { parseJsonTree, parseTomlSettings } from '../settings-text.js';
import { isSettings, type Settings } from '../settings.js';
import { editJson } from './edit-json.js';
import { editToml } from './edit-toml.js';

export interface Edit {
  readonly section: string;
  readonly name: string;
  readonly entry: Settings;
  readonly lineEnd: string;
  readonly origin: string;
}

/** How an entry reaches its server. What else a person has set in our entry, such as a timeout, is theirs and stays. */
const CONNECTION_KEYS =
  /^(type|transport(Type)?|url|httpUrl|serverUrl|(env_)?(http_)?headers|bearer_token(_env_var)?|command|args|env|environment)$/;

/** A client's settings file, which is written back in the encoding and with the line ends that it came with. */
export class SettingsFile {
  private readonly encoding: ReturnType<typeof encodingOf>;
  /** The byte order mark, the text, and a closing Ctrl-Z. */
  private readonly parts: readonly [string, string, string];
  private readonly settings: Settings;

  constructor(
    private readonly client: Client,
    private readonly bytes: Buffer,
    private readonly origin: string,
  ) {
    this.encoding = encodingOf(bytes);
    const whole =
      this.encoding === 'utf-16be' ? Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16() : bytes;
    const text = whole.toString(this.codec);
    const [start, end] = [text.startsWith('\uFEFF') ? '\uFEFF' : '', text.endsWith('\x1a') ? '\x1a' : ''];
    this.parts = [start, text.slice(start.length, text.length - end.length), end];
    this.settings = this.read(this.parts[1]);
  }

  entry(name: string): Settings {
    const entry = this.serversIn(this.settings)[name];
    return isSettings(entry) ? entry : {};
  }

  /** The same bytes if the entry is there already. */
  withEntry(name: string, connection: Settings): Buffer {
    const { client, origin } = this;
    const [start, text, end] = this.parts;
    const kept = Object.entries(this.entry(name)).filter(([key]) => !CONNECTION_KEYS.test(key));
    const entry = plain({ ...connection, ...Object.fromEntries(kept) });
    if (isDeepStrictEqual(entry, this.entry(name))) return this.bytes;

    const edit = {
      section: client.section,
      name,
      entry,
      origin,
      lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? '\n',
    };
    const edited = (client.format === 'toml' ? editToml : editJson)(text, edit);
    const encoded = Buffer.from(start + edited + end, this.codec);
    const bytes = this.encoding === 'utf-16be' ? encoded.swap16() : encoded;
    const expected = {
      ...this.settings,
      [client.section]: { ...this.serversIn(this.settings), [name]: entry },
    };
    if (isDeepStrictEqual(new SettingsFile(client, bytes, origin).settings, expected)) return bytes;
    throw new OperatorError(
      `${origin} cannot be edited without changing more than the entry; paste the snippet in.`,
    );
  }

  /** Latin-1 gives every byte back as it was, whichever code page was meant. */
  private get codec(): BufferEncoding {
    return this.encoding === 'windows-1252' ? 'latin1' : this.encoding === 'utf-8' ? 'utf8' : 'utf16le';
  }

  private read(text: string): Settings {
    if (this.client.format === 'toml') return plain(parseTomlSettings(text, this.origin));
    return parseJsonTree(text, this.origin) ? plain(parseJsonc(text) as Settings) : {};
  }

  private serversIn(settings: Settings): Settings {
    const servers = settings[this.client.section];
    return isSettings(servers) ? servers : {};
  }
}

/** Without undefined members, prototypes or big integers, so that two readings compare by content. */
function plain(settings: Settings): Settings {
  const text = JSON.stringify(settings, (_key, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  return JSON.parse(text) as Settings;
}
