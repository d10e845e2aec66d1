import type { IncomingMessage, ServerResponse } from 'node:http';
import { posix } from 'node:path';
import type { Mirror } from '../egress/network.js';
import {
  passFile,
  readDocument,
  RegistryClient,
  RegistryError,
  type RegistryResponse,
  splitCredentials,
} from './registry-client.js';

/** The public index keeps its files here, and so do the mirrors that repeat its links. */
const PUBLIC_FILES = 'https://files.pythonhosted.org';

export interface PypiIndex {
  /** A simple index (PEP 503). It may hold a user name and password. */
  readonly url: string;
  readonly ca: string | undefined;
}

/** Shows a Python index to uv as one that needs no credentials or certificates. It serves only what that index lists. */
export class PypiMirror implements Mirror {
  readonly host: string;
  readonly #index: PypiIndex;
  readonly #client: RegistryClient;
  readonly #files = new Map<string, URL>();

  constructor(host: string, index: PypiIndex, hostEnv: NodeJS.ProcessEnv, signal: AbortSignal) {
    this.host = host;
    this.#index = index;
    this.#client = new RegistryClient(hostEnv, signal);
  }

  async serve(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    // uv asks whether it may read parts of a file. Told no, it takes the whole.
    if (request.method === 'HEAD') return void response.writeHead(200).end();
    const project = /^\/([a-z0-9][a-z0-9-]*)\/$/.exec(path)?.[1];
    if (project !== undefined) {
      const page = await this.#listing(project);
      return void response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    }
    // PEP 658 puts a wheel's metadata beside it.
    const suffix = path.endsWith('.metadata') ? '.metadata' : '';
    const listed = this.#files.get(path.slice(0, path.length - suffix.length));
    if (listed === undefined) throw new RegistryError(404, 'only listed files are served');
    const file = new URL(listed);
    file.pathname += suffix;
    await passFile(await this.#get(file, '*/*'), response);
  }

  async #listing(project: string): Promise<string> {
    const address = new URL(`${project}/`, splitCredentials(this.#index.url).base);
    const answer = await this.#get(address, 'text/html');
    const page = await readDocument(answer);
    return page
      .replace(/<base\s[^>]*>/gi, '')
      .replace(/\bhref=(?:"([^"]*)"|'([^']*)')/gi, (_, double?: string, single?: string) => {
        const file = new URL((double ?? single ?? '').replaceAll('&amp;', '&'), answer.url);
        const { hash } = file;
        const path = `/-/${project}/${posix.basename(file.pathname)}`;
        file.hash = '';
        this.#files.set(path, file);
        return `href="${path}${hash}"`;
      });
  }

  #get(url: URL, accept: string): Promise<RegistryResponse> {
    const { base, headers } = splitCredentials(this.#index.url);
    if (url.origin !== base.origin && url.origin !== PUBLIC_FILES)
      throw new RegistryError(403, `the index links to ${url.origin}, and an install reaches only the index`);
    const credentials = url.origin === base.origin ? headers : {};
    return this.#client.get(url, { accept, ...credentials, tls: { ca: this.#index.ca } });
  }
}
