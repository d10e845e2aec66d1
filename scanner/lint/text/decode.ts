export interface Decoded {
  readonly encoding: string;
  readonly text: string;
}

interface Encoding {
  readonly name: string;
  /** Runs have an upper bound to spare the engine's stack. A longer one is read in pieces. */
  readonly run: RegExp;
  readonly decode: (run: string) => string;
}

const ENCODINGS: readonly Encoding[] = [
  {
    name: 'Base64',
    run: /[\w+/-]{24,4096}(?:\r?\n[\w+/-]{24,4096}){0,64}/g,
    decode: (run) => Buffer.from(run, 'base64').toString(),
  },
  {
    name: 'hexadecimal',
    run: /(?:(?:\\x|%|0x)?[\da-f]{2} ?){16,2048}/gi,
    decode: (run) => Buffer.from(run.replaceAll(/\\x|%|0x| /gi, ''), 'hex').toString(),
  },
  {
    name: 'character codes',
    run: /(?:\\u[\da-f]{4}|&#x[\da-f]{1,4};|&#\d{1,5};){16,2048}/gi,
    decode: (run) =>
      run.replaceAll(/(?:\\u|&#x)([\da-f]+);?|&#(\d+);/gi, (_, hex?: string, decimal?: string) =>
        String.fromCharCode(hex === undefined ? Number(decimal) : Number.parseInt(hex, 16)),
      ),
  },
];

/** "the", "and", "you", "your", "user" and "instructions". */
const ROT13_WORD = /\b(?:gur|naq|lbhe?|hfre|vafgehpgvbaf)\b/i;

/** The stretches of `text` that decode to text. Hashes, ids and pictures do not. */
export function* decodedParts(text: string): Generator<Decoded> {
  for (const { name, run, decode } of ENCODINGS) {
    for (const found of text.match(run) ?? []) {
      const decoded = decode(found);
      if (isText(decoded)) yield { encoding: name, text: decoded };
    }
  }
  if (ROT13_WORD.test(text)) yield { encoding: 'ROT13', text: text.replaceAll(/[a-z]/gi, rotate) };
}

function isText(text: string): boolean {
  const noise = text.match(/[^\P{Cc}\t\n\r]|\ufffd/gu)?.length ?? 0;
  return noise <= text.length / 20;
}

function rotate(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13));
}
