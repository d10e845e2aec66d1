import { isScalar, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { decodeText } from '../../core/text/read-text-file.js';
import type { Ask } from './fact-source.js';
import { askGithub, expecting } from './github.js';
import type { Project } from './github-project.js';
import { LookupError, unlessMissing } from './lookup-error.js';

export interface Layout {
  /** The paths in the root, `.github`, `docs` and the server's own folder. */
  readonly paths: readonly string[];
  /** Where the security policy is: a path, or the owner's `.github` repository. */
  readonly securityPolicy: string | null;
}

interface Workflow {
  readonly name: string;
  /** The actions and reusable workflows that it calls. */
  readonly uses: readonly string[];
  readonly commands: string;
}

export interface Workflows {
  readonly workflows: readonly Workflow[];
  /** How many more there are than were read. */
  readonly unread: number;
}

const MAX_WORKFLOWS = 40;
const MAX_TEXT_LENGTH = 256 * 1024;
const SECURITY_POLICY = /^(\.github\/|docs\/)?security\.(md|markdown|rst|adoc|txt)$/i;

const folderSchema = z.array(z.object({ path: z.string(), type: z.string() }));
const fileSchema = z.object({ encoding: z.string(), content: z.string() });

export async function lookUpLayout(ask: Ask, { path, owner }: Project, subfolder = ''): Promise<Layout> {
  const root = await list(ask, path, '');
  const folders = ['.github', 'docs'].filter((folder) => root.includes(`${folder}/`));
  const below = await Promise.all(
    [...folders, subfolder].filter(Boolean).map((folder) => list(ask, path, folder).catch(unlessMissing)),
  );
  const paths = [...root, ...below.flatMap((found) => found ?? [])];
  const own = paths.find((file) => SECURITY_POLICY.test(file));
  // GitHub shows the owner's default policy in every repository that has none.
  const defaults = own ? undefined : await list(ask, `${owner}/.github`, '').catch(unlessMissing);
  const inherited = defaults?.some((file) => SECURITY_POLICY.test(file)) ? `${owner}/.github` : null;
  return { paths, securityPolicy: own ?? inherited };
}

export async function lookUpWorkflows(ask: Ask, { path }: Project): Promise<Workflows> {
  const listed = await list(ask, path, '.github/workflows').catch(unlessMissing);
  const files = (listed ?? []).filter((file) => /\.ya?ml$/.test(file));
  const workflows = await Promise.all(
    files.slice(0, MAX_WORKFLOWS).map(async (file) => {
      const text = contentOf(await askGithub(ask, `repos/${path}/contents/${encodePath(file)}`));
      return { name: file.slice(file.lastIndexOf('/') + 1), ...stepsOf(text) };
    }),
  );
  return { workflows, unread: files.length - workflows.length };
}

/** The README of the server's own folder, or else the repository's. */
export async function lookUpReadme(
  ask: Ask,
  project: Project,
  subfolder = '',
): Promise<{ text: string | null }> {
  const address = [`repos/${project.path}/readme`, encodePath(subfolder)].filter(Boolean).join('/');
  const answer = await askGithub(ask, address).catch(unlessMissing);
  if (answer === undefined) return subfolder ? lookUpReadme(ask, project) : { text: null };
  return { text: contentOf(answer).slice(0, MAX_TEXT_LENGTH) };
}

/** A folder's path ends in a slash. */
async function list(ask: Ask, repository: string, folder: string): Promise<string[]> {
  const answer = await askGithub(
    ask,
    [`repos/${repository}/contents`, encodePath(folder)].filter(Boolean).join('/'),
  );
  return expecting(folderSchema, answer, 'a folder').map(({ path, type }) =>
    type === 'dir' ? `${path}/` : path,
  );
}

/** A publisher names the subfolder, and must not steer our token to another path of the API with it. */
function encodePath(path: string): string {
  const steps = path.split('/').filter((step) => !/^\.{0,2}$/.test(step));
  return steps.map((step) => encodeURIComponent(step.toWellFormed())).join('/');
}

function contentOf(answer: unknown): string {
  const { encoding, content } = expecting(fileSchema, answer, 'a file');
  if (encoding !== 'base64') throw new LookupError('outage', 'it sends no file larger than 1 MB');
  return decodeText(Buffer.from(content, 'base64'));
}

function stepsOf(text: string): Omit<Workflow, 'name'> {
  const [uses, commands]: [string[], string[]] = [[], []];
  visit(parseDocument(text, { uniqueKeys: false }), {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value) || typeof value.value !== 'string') return;
      if (key.value === 'uses') uses.push(value.value);
      if (key.value === 'run') commands.push(value.value);
    },
  });
  return { uses, commands: commands.join('\n').slice(0, MAX_TEXT_LENGTH) };
}
