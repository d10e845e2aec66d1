import { bareUrl } from '../../../core/server-json/bare-url.js';
import { counted } from '../../../core/text/figures.js';
import { quoted } from '../../../core/text/printable.js';
import { advertisedTools, blockOf, settingsOf } from '../declared.js';
import { type RemoteAnswer, unchecked } from '../evidence.js';
import {
  allOf,
  type Case,
  fail,
  failOn,
  given,
  names,
  type Outcome,
  pass,
  type Rule,
  without,
} from '../rule.js';

function eachAnswer(
  { evidence }: Case,
  judge: (answer: RemoteAnswer, url: string) => Outcome | undefined,
): Outcome | undefined {
  return allOf(
    evidence.remotes.map(({ remote, answer }) =>
      given(answer, (facts) => judge(facts, quoted(bareUrl(remote.url)))),
    ),
  );
}

const remoteServesMcp: Rule = {
  id: 'remote-serves-mcp',
  title: 'Its remotes serve MCP',
  severity: 'required',
  fix: 'Give the URL at which the server answers "initialize".',
  check: (subject) =>
    eachAnswer(subject, (answer, url) => {
      if (answer.outcome === 'verified') return pass(`${url} lists ${counted(answer.tools.length, 'tool')}.`);
      return answer.outcome === 'failed'
        ? fail(`${url}: ${answer.reason}`)
        : pass(`${url} is alive. ${answer.reason}`);
    }),
};

const remoteToolsMatch: Rule = {
  id: 'remote-tools-match',
  title: 'Its remotes serve the tools that it advertises',
  severity: 'required',
  fix: 'Make "tools" list exactly what the server does.',
  check: (subject) => {
    const advertised = advertisedTools(subject.entry);
    if (advertised.length === 0) return undefined;
    return eachAnswer(subject, (answer, url) => {
      if (answer.outcome !== 'verified') return unchecked(`${url} did not list its tools. ${answer.reason}`);
      const [missing, extra] = [without(advertised, answer.tools), without(answer.tools, advertised)];
      return failOn([
        missing.length > 0 && `${url} does not serve ${names(missing)}.`,
        extra.length > 0 && `${url} also serves ${names(extra)}, which the file does not advertise.`,
      ]);
    });
  },
};

const remoteLoginDeclared: Rule = {
  id: 'remote-login-declared',
  title: 'A login that it needs is declared',
  severity: 'weighed',
  fix: 'Declare a secret header or "oauth_config", unless clients discover the login from the server.',
  check: (subject) => {
    const { entry } = subject;
    if (entry.isBare) return undefined;
    const isDeclared =
      blockOf(entry).oauth_config !== undefined || settingsOf(entry).some(({ isSecret }) => isSecret);
    return eachAnswer(subject, ({ outcome }, url) =>
      outcome === 'needs-credentials'
        ? failOn([!isDeclared && `${url} asks for credentials, and the file declares none.`])
        : undefined,
    );
  },
};

export const REMOTE_RULES: readonly Rule[] = [remoteServesMcp, remoteToolsMatch, remoteLoginDeclared];
