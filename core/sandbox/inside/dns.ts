/**
 * Answers a DNS query (RFC 1035) from `addressOf` alone, so that no query ever leaves the sandbox.
 * Only A records exist. Rejects a query that is cut short.
 */
export async function answerQuery(
  query: Buffer,
  addressOf: (name: string) => Promise<string>,
): Promise<Buffer> {
  const HEADER_BYTES = 12;
  const TYPE_A = 1;
  const labels: string[] = [];
  let offset = HEADER_BYTES;
  for (let length = query.readUInt8(offset++); length > 0; length = query.readUInt8(offset++))
    labels.push(query.toString('latin1', offset, (offset += length)));
  const wantsAddress = query.readUInt16BE(offset) === TYPE_A;

  // The query's id; "response, recursion available"; one question; one answer or none.
  const header = [...query.subarray(0, 2), 0x81, 0x80, 0, 1, 0, wantsAddress ? 1 : 0, 0, 0, 0, 0];
  const question = query.subarray(HEADER_BYTES, offset + 4);
  if (!wantsAddress) return Buffer.from([...header, ...question]);

  const address = (await addressOf(labels.join('.').toLowerCase())).split('.').map(Number);
  // The question's name; type A; class IN; no caching, so that a new grant is seen; four bytes.
  const answer = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4, ...address];
  return Buffer.from([...header, ...question, ...answer]);
}
