import { daysAgo } from '../support/fact-sources.js';

export const COMMIT = 'c0ffee'.padEnd(40, '0');
export const PINNED = `actions/checkout@${'a'.repeat(40)}`;

export const README = `# Notes

An MCP server that keeps notes in a team's notebook, so that an assistant can find them again later on.
Start it with \`npx -y notes-mcp@1.2.0\`, and give it a token for the notebook in the environment.
Its tools are \`search_notes\`, which finds notes by their words, and \`add_note\`, which writes one.`;

export const workflow = (...steps: string[]) =>
  `on: push\njobs:\n  test:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;

export const issue = (ageDays: number, fields = {}) => ({
  number: 7,
  comments: 0,
  created_at: daysAgo(ageDays),
  author_association: 'NONE',
  user: { type: 'User' },
  ...fields,
});

export const run = (conclusion: string, fields = {}) => ({
  workflow_id: 1,
  name: 'CI',
  event: 'push',
  conclusion,
  ...fields,
});

/** `acme/notes`, which passes every rule, in the shapes of GitHub's REST API. */
export function healthyRepository() {
  return {
    about: {
      id: 4711,
      full_name: 'acme/notes',
      owner: { login: 'acme', type: 'Organization' },
      private: false,
      archived: false,
      default_branch: 'main',
      created_at: daysAgo(700),
      stargazers_count: 120,
      license: { spdx_id: 'MIT' },
    },
    owner: { created_at: daysAgo(2000), blog: 'https://www.acme.example', is_verified: false },
    files: {
      'README.md': README,
      'SECURITY.md': 'Write to us.',
      'package.json': '{}',
      'package-lock.json': '{}',
      '.github/dependabot.yml': 'version: 2',
      '.github/workflows/ci.yml': workflow(`uses: ${PINNED} # v4`, 'run: npm audit'),
    },
    /** The files of the owner's `.github` repository. */
    defaults: {},
    commits: [{ commit: { committer: { date: daysAgo(3) } } }],
    releases: [{ tag_name: 'v1.2.0', draft: false, body: 'Adds search.' }],
    tags: [{ name: 'v1.2.0', commit: { sha: COMMIT } }],
    contributors: [{ type: 'User' }, { type: 'User' }],
    runs: [run('success')],
    issues: [issue(90, { comments: 2 })],
  };
}

/** Fills the stand-in's documents. A renamed repository answers at its old path too. */
export function publishRepository(documents: Map<string, unknown>, repository) {
  const { about, owner, files, defaults, runs, ...lists } = repository;
  const base = `github/repos/${about.full_name}`;
  documents.set('github/repos/acme/notes', about).set(base, about);
  documents.set(`github/${about.owner.type === 'User' ? 'users' : 'orgs'}/${about.owner.login}`, owner);
  documents.set(`${base}/actions/runs`, { total_count: runs.length, workflow_runs: runs });
  for (const [name, list] of Object.entries(lists)) documents.set(`${base}/${name}`, list);
  publishFiles(documents, base, files);
  publishFiles(documents, `github/repos/${about.owner.login}/.github`, defaults);
}

function publishFiles(documents: Map<string, unknown>, base: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    const content = Buffer.from(text).toString('base64').replaceAll(/.{60}/g, '$&\n');
    const file = { type: 'file', path, encoding: 'base64', content };
    const steps = path.split('/');
    documents.set(`${base}/contents/${path}`, file);
    if (steps.at(-1) === 'README.md')
      documents.set([`${base}/readme`, ...steps.slice(0, -1)].join('/'), file);
    for (const depth of steps.keys()) {
      const folder = [`${base}/contents`, ...steps.slice(0, depth)].join('/');
      const item = {
        path: steps.slice(0, depth + 1).join('/'),
        type: depth < steps.length - 1 ? 'dir' : 'file',
      };
      const listed = (documents.get(folder) ?? []) as (typeof item)[];
      documents.set(folder, [...listed.filter((other) => other.path !== item.path), item]);
    }
  }
}
