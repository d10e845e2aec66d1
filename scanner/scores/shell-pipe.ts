const DOWNLOADERS = new Set(['curl', 'wget', 'iwr', 'irm', 'invoke-webrequest', 'invoke-restmethod']);
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ash', 'ksh', 'fish', 'powershell', 'pwsh'];
const EVALUATORS = ['eval', 'source', 'iex', 'invoke-expression'];
const INTERPRETERS = new Set([...SHELLS, ...EVALUATORS, 'node', 'python', 'python3', 'perl', 'ruby']);
/** Programs that only start the next word. */
const WRAPPERS = new Set(['sudo', 'env', 'exec', 'command']);

/** Pipes, separators, the openings of substitutions, and words. */
const TOKEN = /\|\||&&|[|;\n`]|[$<]?\(|[^\s|;`()"'$<]+/g;
const SEPARATORS = new Set(['||', '&&', ';', '\n']);
const SUBSTITUTIONS = new Set(['$(', '<(', '(', '`']);

function programName(word: string): string {
  const base = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return base.toLowerCase().replace(/\.exe$/, '');
}

/**
 * Whether a command runs what it downloads, as `curl URL | sh` and `bash -c "$(curl URL)"` do.
 * It reads the words once, so that a hostile script cannot make it slow.
 */
export function runsDownloadedCode(command: string): boolean {
  let downloaded = false;
  let interpreting = false;
  let after = '';
  for (const [token] of command.replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (token === '\n' && after === '|') continue;
    const program = programName(token);
    if (SEPARATORS.has(token)) {
      downloaded = interpreting = false;
    } else if (DOWNLOADERS.has(program)) {
      if (interpreting && SUBSTITUTIONS.has(after)) return true;
      downloaded = true;
    } else if (INTERPRETERS.has(program)) {
      if (downloaded && after === '|') return true;
      interpreting = true;
    } else if (after === '|' && (WRAPPERS.has(program) || token.startsWith('-') || token.includes('='))) {
      continue;
    }
    after = token;
  }
  return false;
}
