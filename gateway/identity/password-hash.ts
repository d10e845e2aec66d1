import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's equivalent settings for scrypt, at 32 MiB. Each hash names its own, so they can be raised. */
const COST = { ln: 15, r: 8, p: 3 };
const SALT_BYTES = 16;
const KEY_BYTES = 32;
const FORMAT = /^\$scrypt\$ln=(\d+),r=(\d+),p=(\d+)\$([\w-]+)\$([\w-]{43})$/;

function derive(password: string, salt: Buffer, { ln, r, p }: typeof COST): Promise<Buffer> {
  const options = { N: 2 ** ln, r, p, maxmem: 256 * 2 ** ln * r };
  return new Promise((resolve, reject) =>
    // Keyboards differ in how they encode the same letter.
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  const key = await derive(password, salt, COST);
  return `$scrypt$ln=${COST.ln},r=${COST.r},p=${COST.p}$${salt.toString('base64url')}$${key.toString('base64url')}`;
}

/** Takes as long with no hash as with one, so that the time does not tell which names exist. */
export async function verifyPassword(password: string, hash: string | undefined): Promise<boolean> {
  const [, ln, r, p, salt = '', key] = FORMAT.exec(hash ?? '') ?? [];
  const cost = key ? { ln: Number(ln), r: Number(r), p: Number(p) } : COST;
  const derived = await derive(password, Buffer.from(salt, 'base64url'), cost);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
