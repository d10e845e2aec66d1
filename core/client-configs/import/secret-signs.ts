// An import errs towards secrets: a harmless value in the store costs nothing, and a key in the plan is a leak.

const SECRET_WORD =
  /key(?!board|word|space)|token(?!iz)|secret|passw|passphrase|credential|authori[sz]ation|cookie|bearer|signature|webhook|(?:^|_)(?:pass|pwd|pw|pat|auth|dsn|jwt|sig|session|salt|pin|otp|license|connection_string|headers?)(?:_|$)|pass$/;
/** A name that says where a secret is, or how it is used. */
const ABOUT_A_SECRET =
  /(?:^|_)(?:no|max|min|use|enable|disable|skip)_|_(?:file|path|dir|type|mode|method|limit|timeout|ttl)$/;

const SHAPES = [
  /:\/\/[^\s/]*@/,
  /-----BEGIN /,
  /\b(?:bearer|basic) \S/i,
  /(?<![a-z\d])(?:[sprw]k|gh[pousr]|github_pat|glpat|xox.|xapp|fc|tvly|pplx|ntn|sbp|hf|lin_api|figd|gth)[-_](?=[\w-]*[A-Z\d])[\w-]{8}/,
  /(?:^|[\s{,;?&"'])[\w-]{0,40}(?:key|token|secret|password|pwd|authorization)\\?["']?\s*[:=]/i,
];
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

export function isSecretName(name: string): boolean {
  const words = name
    .replaceAll(/([a-z])([A-Z])/g, '$1_$2')
    .replaceAll(/[^A-Za-z\d]+/g, '_')
    .toLowerCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** Most headers that people set are credentials, under every name that a vendor could think of. */
export function isSecretHeader(name: string): boolean {
  return (
    isSecretName(name) || !/^(accept|content-|user-agent$|x-mcp-)|(version|region|readonly)$/i.test(name)
  );
}

export function hasSecretShape(value: string): boolean {
  return SHAPES.some((shape) => shape.test(value)) || looksRandom(value);
}

function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Za-z\d]{16,}/g) ?? [];
  const isMixed = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run);
  return UUID.test(value) || runs.some((run) => isMixed(run) || run.length >= 32);
}

/** Says nothing, whatever its name. */
export function isTrivial(value: string): boolean {
  return /^(?:true|false|yes|no|on|off|none|\d|)$/i.test(value);
}

export function isPlaceholder(value: string): boolean {
  return /^<.*>$|^(?:your|insert|replace|enter)[-_ ]|[-_ ]here$|^x{3,}$|^\.{3}$/i.test(value);
}
