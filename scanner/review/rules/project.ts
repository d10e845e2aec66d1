import { bareUrl } from '../../../core/server-json/bare-url.js';
import { quoted } from '../../../core/text/printable.js';
import type { Project } from '../../facts/github-project.js';
import { advertisedTools, namingWords, wordsOf } from '../declared.js';
import type { Entry } from '../entry.js';
import { factsOf, NO_PROJECT } from '../evidence.js';
import { type Case, fail, failOn, given, names, type Outcome, pass, reject, type Rule } from '../rule.js';

const ACCEPTED_LICENSES = ['Apache-2.0', 'MIT', 'BSD-2-Clause', 'BSD-3-Clause'];
const REFUSED_LICENSE = /^(A|L)?GPL-/;
const LICENSE_FILE = /(^|\/)(licen[cs]es?|copying)[^/]*\/?$/i;
const MIN_README_WORDS = 30;
const MAX_SOUGHT = 500;
const EMPTY_WORDS = new Set([
  'mcp',
  'server',
  'servers',
  'remote',
  'the',
  'for',
  'and',
  'api',
  'tool',
  'tools',
]);
const TEMPLATE =
  /bootstrapped with|use this template|todo:? (add|describe|write)|describe your (server|project)/i;

export function givenProject(judge: (project: Project, subject: Case) => Outcome | undefined): Rule['check'] {
  return (subject) =>
    given(subject.evidence.source, ({ project }) => (project ? judge(project, subject) : NO_PROJECT));
}

const openSource: Rule = {
  id: 'open-source',
  title: 'Its source is public',
  severity: 'required',
  fix: 'Name a public repository in "repository", or give the reviewer access.',
  check: ({ entry, evidence }) =>
    given(evidence.source, ({ url, project }) => {
      if (url === null) return fail('It names no repository.');
      if (!project) return fail(`${quoted(bareUrl(url))} is private or does not exist.`);
      const id = entry.server.repository?.id ?? '';
      const wasReplaced = /^\d+$/.test(id) && Number(id) !== project.id;
      return failOn([
        wasReplaced && `The repository's id is not ${quoted(id)}, so it may have been deleted and made anew.`,
      ]);
    }),
};

const license: Rule = {
  id: 'license',
  title: 'Its licence is permissive',
  severity: 'required',
  fix: `Publish it under one of ${ACCEPTED_LICENSES.join(', ')}, in a LICENSE file.`,
  check: givenProject(({ license: id }, { evidence }) => {
    if (id === null)
      return given(evidence.repository.layout, ({ paths }) => {
        const file = paths.find((path) => LICENSE_FILE.test(path));
        return file
          ? fail(`GitHub finds no licence in ${quoted(file)}.`)
          : reject('The repository has no licence.');
      });
    if (ACCEPTED_LICENSES.includes(id)) return pass(`${id}.`);
    if (REFUSED_LICENSE.test(id)) return reject(`Its licence is ${quoted(id)}, which is copyleft.`);
    if (id === 'NOASSERTION') return fail('Its licence is not one that GitHub recognises.');
    return fail(`Its licence is ${quoted(id)}, which is not among those accepted.`);
  }),
};

const notArchived: Rule = {
  id: 'not-archived',
  title: 'Its repository is not archived',
  severity: 'required',
  fix: 'Use a server that is still maintained.',
  check: givenProject(({ archived }) =>
    failOn([archived && 'The repository is archived, so no flaw will be fixed.']),
  ),
};

/** Any one of these shows that a text is about this server. */
function marksOf({ server }: Entry): string[] {
  const telling = namingWords(server).filter((word) => word.length > 2 && !EMPTY_WORDS.has(word));
  return telling.length > 0 ? telling : wordsOf(server.name).filter((word) => !EMPTY_WORDS.has(word));
}

const readme: Rule = {
  id: 'readme',
  title: 'Its README describes this server',
  severity: 'required',
  fix: 'Say in the README what this server does, which tools it has and how to set it up.',
  check: ({ entry, evidence }) =>
    given(evidence.repository.readme, ({ text }) => {
      if (text === null) return fail('The repository has no README.');
      const words = wordsOf(text);
      const [prose, letters] = [` ${words.join(' ')} `, words.join('')];
      if (words.length < MIN_README_WORDS)
        return fail(`The README has fewer than ${MIN_README_WORDS} words.`);
      if (!/mcp|model context protocol/.test(prose)) return fail('The README never mentions MCP.');
      if (
        !marksOf(entry)
          .slice(0, MAX_SOUGHT)
          .some((mark) => letters.includes(mark))
      )
        return fail('The README never names this server.');

      const served = evidence.remotes
        .map(({ answer }) => factsOf(answer))
        .flatMap((answer) => (answer?.outcome === 'verified' ? answer.tools : []));
      const tools = [...new Set([...advertisedTools(entry), ...served])].slice(0, MAX_SOUGHT);
      const mentioned = tools.filter((tool) => prose.includes(` ${wordsOf(tool).join(' ')} `));
      if (mentioned.length > 0) return pass(`It mentions ${mentioned.length} of ${tools.length} tools.`);
      if (tools.length > 0) return fail(`The README mentions none of its tools: ${names(tools)}.`);
      return failOn(
        [TEMPLATE.test(text) && "The README is still a template's."],
        'No tools are known to look for.',
      );
    }),
};

export const PROJECT_RULES: readonly Rule[] = [openSource, license, notArchived, readme];
