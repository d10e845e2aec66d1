import { createPrivateKey, X509Certificate } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { createSecureContext } from 'node:tls';
import type { Logger } from 'pino';
import { codeOf, InputError, messageOf } from '../../core/model/errors.js';
import type { TlsFiles } from '../../core/model/transport.js';
import { readTextFile } from '../../core/text/read-text-file.js';

/** Files are read rather than watched, since renewals swap links and whole folders. */
const REREAD_MS = 5000;

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** The gateway's TLS certificate, which follows its files when they are renewed. */
export class Certificate extends EventEmitter<{ renewed: [] }> {
  private timer: NodeJS.Timeout | undefined;
  private problem: string | undefined;
  private examined: { readonly pair: KeyPair; readonly isSelfSigned: boolean } | undefined;

  private constructor(
    private readonly files: TlsFiles,
    public pair: KeyPair,
  ) {
    super();
  }

  static async read(files: TlsFiles): Promise<Certificate> {
    return new Certificate(files, checked(await readPair(files), files));
  }

  get fingerprint(): string {
    return new X509Certificate(this.pair.cert).fingerprint256;
  }

  get isSelfSigned(): boolean {
    if (this.examined?.pair !== this.pair) {
      const leaf = new X509Certificate(this.pair.cert);
      this.examined = { pair: this.pair, isSelfSigned: leaf.verify(leaf.publicKey) };
    }
    return this.examined.isSelfSigned;
  }

  follow(log: Logger): void {
    const { validTo } = new X509Certificate(this.pair.cert);
    if (Date.parse(validTo) < Date.now())
      log.warn(`The certificate in ${this.files.cert} expired on ${validTo}.`);
    this.timer = setInterval(() => void this.reread(log), REREAD_MS);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** Halfway through a renewal the two files do not match, and the old pair stays in service. */
  private async reread(log: Logger): Promise<void> {
    try {
      const pair = await readPair(this.files);
      if (pair.cert !== this.pair.cert || pair.key !== this.pair.key) {
        this.pair = checked(pair, this.files);
        this.emit('renewed');
        log.info('Serving the renewed certificate');
      }
      this.problem = undefined;
    } catch (error) {
      if (messageOf(error) !== this.problem) log.warn(`Keeping the old certificate. ${messageOf(error)}`);
      this.problem = messageOf(error);
    }
  }
}

async function readPair({ cert, key }: TlsFiles): Promise<KeyPair> {
  const read = async (file: string): Promise<string> => (await readTextFile(file)).replaceAll(/\r\n?/g, '\n');
  return { cert: await read(cert), key: await read(key) };
}

function checked(pair: KeyPair, files: TlsFiles): KeyPair {
  if (pair.key.includes('ENCRYPTED')) {
    throw new InputError(
      `tls.key: ${files.key} has a passphrase; write a copy without one, with "openssl pkey".`,
    );
  }
  const leaf = parsed(
    () => new X509Certificate(pair.cert),
    `tls.cert: ${files.cert} holds no PEM certificate`,
  );
  const key = parsed(() => createPrivateKey(pair.key), `tls.key: ${files.key} holds no PEM private key`);
  if (!leaf.checkPrivateKey(key))
    throw new InputError(`tls.key: ${files.key} is not the key of the first certificate in ${files.cert}.`);
  parsed(() => createSecureContext(pair), `tls.cert: ${files.cert} cannot be served`);
  return pair;
}

function parsed<T>(parse: () => T, problem: string): T {
  try {
    return parse();
  } catch (error) {
    throw new InputError(`${problem} (${codeOf(error) ?? 'unreadable'}).`);
  }
}
