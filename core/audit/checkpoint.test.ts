import { createHash, createPublicKey, verify } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PublicKey, SigningKey } from './checkpoint.js';
import { collectCheckpoints } from './earlier.js';

const key = new SigningKey(Buffer.alloc(32, 1));
const witness = new SigningKey(Buffer.alloc(32, 2));
const head = { size: 42, root: 'ab'.repeat(32) };
const note = key.sign(head);

test('a note can be checked from the specification alone', () => {
  const [, name, id, encoded] = /^(.+?)\+(.{8})\+(.+)$/.exec(key.publicKey.text);
  const typed = Buffer.from(encoded, 'base64');
  const [origin, size, root, blank, signatureLine, end] = note.split('\n');
  const [dash, signer, signatureText] = signatureLine.split(' ');
  const signature = Buffer.from(signatureText, 'base64');
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: typed.subarray(1).toString('base64url') };

  expect([origin, size, Buffer.from(root, 'base64').toString('hex')]).toEqual([name, '42', head.root]);
  expect([blank, dash, signer, end, typed[0]]).toEqual(['', '\u2014', name, '', 1]);
  expect(createHash('sha256').update(`${name}\n`).update(typed).digest('hex').slice(0, 8)).toBe(id);
  expect(signature.subarray(0, 4).toString('hex')).toBe(id);
  const text = Buffer.from(`${origin}\n${size}\n${root}\n`);
  expect(verify(null, text, createPublicKey({ key: jwk, format: 'jwk' }), signature.subarray(4))).toBe(true);
});

test('no change to a character makes a note say something else', () => {
  fc.assert(
    fc.property(fc.nat(note.length - 1), fc.string({ maxLength: 2 }), (at, text) => {
      const opened = key.publicKey.open(note.slice(0, at) + text + note.slice(at + 1));
      expect([undefined, { ...head, origin: key.publicKey.name }]).toContainEqual(opened);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a witness's signature is passed over, and is not the log's", () => {
  const cosigned = `${note}${witness.sign(head).split('\n\n')[1]}`;
  expect(PublicKey.parse(key.publicKey.text).open(cosigned)).toMatchObject(head);
  expect(witness.publicKey.open(cosigned)).toBeUndefined();
  expect(() => PublicKey.parse(key.publicKey.text.replace('gatehouse', 'other'))).toThrow('NAME+ID+KEY');
});

test('of a long file of checkpoints, the last ones and the longest are kept', async () => {
  const notes = Array.from({ length: 1100 }, (_, size) =>
    key.sign({ ...head, size: size === 0 ? 5000 : size }),
  );
  const kept = await collectCheckpoints(notes.join('').split('\n').filter(Boolean), 'file');
  expect(kept).toEqual([notes[0], ...notes.slice(-999)]);
  await expect(collectCheckpoints(['some text'], 'notes.txt')).rejects.toThrow(
    'notes.txt holds no checkpoint',
  );
});
