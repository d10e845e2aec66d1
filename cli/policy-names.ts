import type { ToolStatus } from '../core/model/alerts.js';
import type { ServerStatus } from '../core/model/api.js';
import { OperatorError } from '../core/model/errors.js';
import type { Rule } from '../core/model/policy.js';
import { compileGlob, compileGlobs } from '../core/text/glob.js';
import { quoted } from '../core/text/printable.js';
import { didYouMean } from '../core/text/suggest.js';
import { serverOfName } from '../gateway/servers/exposed-names.js';
import { type AdminApi, path } from './admin-api.js';
import { note } from './output.js';

/** A misspelt name is valid policy, and leaves a `deny` denying nothing. It may also name what is yet to be added. */
export async function warnOfNames(api: AdminApi, policyText: string): Promise<void> {
  const { readPolicy } = await import('../gateway/policy/text.js');
  const rules = readPolicy('policy', policyText).policy.map(({ rule }) => rule);
  const naming = rules.filter(({ servers, tools }) => servers ?? tools);
  if (naming.length === 0) return;
  try {
    const installed = new Installed(api, await api.get<ServerStatus[]>('/servers'));
    for (const rule of naming)
      for await (const problem of installed.unmatchedIn(rule))
        note(`Warning: in rule ${quoted(rule.id)}, ${problem}`);
  } catch (error) {
    // The command's own work is done, and must not look failed.
    if (!(error instanceof OperatorError)) throw error;
    note(`The names in the rules could not be checked. ${error.message}`);
  }
}

class Installed {
  private readonly tools = new Map<string, string[]>();

  constructor(
    private readonly api: AdminApi,
    private readonly servers: readonly ServerStatus[],
  ) {}

  async *unmatchedIn({ servers = ['*'], tools = [] }: Rule): AsyncGenerator<string> {
    const names = this.servers.map(({ name }) => name);
    for (const pattern of servers) {
      if (pattern !== '*' && !names.some(compileGlob(pattern)))
        yield `no server matches ${quoted(pattern)}.${didYouMean(pattern, names)}`;
    }
    const covered = names.filter(compileGlobs(servers));
    if (covered.length === 0 || tools.length === 0) return;
    const offered: string[] = [];
    for (const name of covered) offered.push(...(await this.toolsOf(name)));
    for (const pattern of tools.filter((each) => !offered.some(compileGlob(each)))) {
      const prefix = serverOfName(pattern);
      const advice =
        prefix !== undefined && names.some(compileGlob(prefix))
          ? ` Rules use the server's own name for a tool: servers: [${quoted(prefix)}], tools: [${quoted(pattern.slice(`${prefix}__`.length))}]`
          : didYouMean(pattern, offered);
      yield `no known tool matches ${quoted(pattern)}.${advice}`;
    }
  }

  private async toolsOf(server: string): Promise<string[]> {
    const names =
      this.tools.get(server) ??
      (await this.api.get<ToolStatus[]>(path`/servers/${server}/tools`)).map(({ name }) => name);
    this.tools.set(server, names);
    return names;
  }
}
