import { type DataFolder, locateDataFolder } from '../../core/config/data-folder.js';
import { type ConfigFile, defaultConfig, loadConfig } from '../../core/config/load.js';
import { type Config, listenSchema } from '../../core/config/schema.js';
import { isLoopbackHost } from '../../core/model/urls.js';
import { InputError } from '../../core/model/errors.js';
import { type GivenKeys, readGivenKeys } from '../../core/secrets/keys.js';
import { Certificate } from '../../gateway/http/certificate.js';
import { policyOfConfig, type ReadPolicy } from '../../gateway/policy/text.js';
import { readAdvertiseUrl } from '../../gateway/replicas/advertise.js';

const MIN_ADMIN_TOKEN_LENGTH = 32;

export interface ServeOptions {
  readonly config?: string;
  readonly data?: string;
  readonly listen?: string;
  readonly only?: 'gateway' | 'scanner';
}

/** Everything that flags, the config file and the environment say, checked before anything starts. */
export interface Settings {
  readonly config: Config;
  readonly file: ConfigFile | undefined;
  readonly policy: ReadPolicy | undefined;
  readonly certificate: Certificate | undefined;
  readonly folder: DataFolder;
  readonly databaseUrl: string | undefined;
  readonly keys: GivenKeys;
  readonly adminToken: string | undefined;
  readonly advertiseUrl: string | undefined;
  readonly env: NodeJS.ProcessEnv;
}

export async function readSettings(options: ServeOptions, env: NodeJS.ProcessEnv): Promise<Settings> {
  const file = options.config === undefined ? undefined : await loadConfig(options.config, env);
  const declared = file?.config ?? defaultConfig();
  const listen = options.listen === undefined ? declared.listen : listenSchema.safeParse(options.listen).data;
  if (!listen) throw new InputError('--listen takes HOST:PORT, such as 127.0.0.1:8787.');
  checkTransport({ ...declared, listen });

  const adminToken = env.GATEHOUSE_ADMIN_TOKEN || undefined;
  if (adminToken !== undefined && (adminToken.length < MIN_ADMIN_TOKEN_LENGTH || /[^!-~]/.test(adminToken))) {
    throw new InputError(
      `GATEHOUSE_ADMIN_TOKEN must be ${MIN_ADMIN_TOKEN_LENGTH} or more ASCII characters, with no spaces.`,
    );
  }
  return {
    config: { ...declared, listen },
    file,
    policy: file?.config.policy && policyOfConfig(file.source),
    certificate: declared.tls && (await Certificate.read(declared.tls)),
    folder: locateDataFolder(options.data, env),
    databaseUrl: env.DATABASE_URL || undefined,
    keys: readGivenKeys(env),
    adminToken,
    advertiseUrl: readAdvertiseUrl(env),
    env,
  };
}

function checkTransport({ listen, tls, publicUrl, insecureHttp }: Config): void {
  if (tls && publicUrl?.startsWith('http:'))
    throw new InputError(
      'With "tls" the gateway speaks only https, so "publicUrl" must begin with https://.',
    );
  if (isLoopbackHost(listen.host) || tls || insecureHttp || publicUrl?.startsWith('https:')) return;
  throw new InputError(
    `Listening on ${listen.host} would send tokens over the network unencrypted; set "tls" to a certificate and its key, or put a TLS proxy in front and set "publicUrl" to its https address, or set "insecureHttp: true".`,
  );
}
