import type { IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { errors, type Interaction, Provider } from 'oidc-provider';
import type { Logger } from 'pino';
import { NotFoundError, OperatorError } from '../../core/model/errors.js';
import type { AuthorizationRequest } from '../../core/model/identity.js';
import { isLoopbackHost } from '../../core/model/urls.js';
import { printable, shorten } from '../../core/text/printable.js';
import type { User } from '../identity/principal.js';
import { type AuthorizationServerOptions, configurationOf } from './configuration.js';
import { endpointNamedBy, MCP_SCOPE } from './endpoints.js';

/** Longer than any grant, and renewed with each consent. */
const KNOWN_CLIENT_SECONDS = 400 * 86_400;

function isOnThisComputer(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === 'http:' && isLoopbackHost(url.hostname);
}

/** The built-in authorization server: oidc-provider speaks the protocol, and the console asks for consent. */
export class AuthorizationServer {
  private readonly provider: Provider;
  private readonly callback: ReturnType<Provider['callback']>;

  constructor(
    private readonly options: AuthorizationServerOptions,
    log: Logger,
  ) {
    this.provider = new Provider(options.publicUrl(), configurationOf(options));
    this.provider.proxy = true;
    this.provider.on('server_error', (_context, error) =>
      log.error({ err: error }, 'An OAuth request failed'),
    );
    // RFC 9700, 4.11.2: anybody may register any address, so a faulty request would be a link from us to anywhere.
    this.provider.on('authorization.error', ({ oidc, query }, error) => {
      if (oidc.route === 'authorization' && !isOnThisComputer(String(query.redirect_uri)))
        error.allow_redirect = false;
    });
    this.callback = this.provider.callback();
  }

  async handle(reply: FastifyReply): Promise<void> {
    for (const [name, value] of Object.entries(reply.getHeaders()))
      if (value) reply.raw.setHeader(name, value);
    await this.callback(...this.exchangeOf(reply.hijack()));
  }

  async describe(id: string, reply: FastifyReply): Promise<AuthorizationRequest> {
    return (await this.pending(id, reply)).shown;
  }

  /** Resolves to where the browser goes next, from where it is sent on to the client. */
  async decide(id: string, user: User, isAllowed: boolean, reply: FastifyReply): Promise<string> {
    const { interaction, clientId, shown } = await this.pending(id, reply);
    const finish = (result: Parameters<Provider['interactionResult']>[2]): Promise<string> =>
      this.provider.interactionResult(...this.exchangeOf(reply), result);
    if (!isAllowed) return finish({ error: 'access_denied', error_description: 'The user said no.' });

    const { directory, audit, store } = this.options;
    const { client, endpoint, redirectUri } = shown;
    const after = { user: user.name, client, clientId, endpoint, redirectUri };
    const issued = await audit.change({ action: 'grant.create', actor: user, before: undefined, after }, () =>
      directory.issue(user, 'grant', { name: client, clientId, endpoint }),
    );
    const grant = Object.assign(new this.provider.Grant({ accountId: user.id, clientId }), {
      jti: issued.id,
    });
    grant.addOIDCScope(MCP_SCOPE);
    grant.addResourceScope(String(interaction.params.resource), MCP_SCOPE);
    await store.keep('Client', clientId, KNOWN_CLIENT_SECONDS);
    return finish({
      login: { accountId: user.id, remember: false },
      consent: { grantId: await grant.save() },
    });
  }

  /** Only the browser that began a request has its cookie, so a link to the consent page is worth nothing. */
  private async pending(
    id: string,
    reply: FastifyReply,
  ): Promise<{ interaction: Interaction; clientId: string; shown: AuthorizationRequest }> {
    const { directory, publicUrl } = this.options;
    const interaction = await this.provider
      .interactionDetails(...this.exchangeOf(reply))
      .catch((error: unknown) => {
        if (error instanceof errors.SessionNotFound) return undefined;
        throw error;
      });
    const {
      client_id: clientId = '',
      redirect_uri: redirectUri = '',
      resource = '',
    } = (interaction?.params ?? {}) as Partial<Record<string, string>>;
    const client = await this.provider.Client.find(clientId).catch((error: unknown) => {
      if (!(error instanceof errors.InvalidClient)) throw error;
      throw new OperatorError("The client's metadata document cannot be read just now. Try again.");
    });
    const endpoint = endpointNamedBy(resource, publicUrl());
    if (interaction?.uid !== id || interaction.result || !client || !endpoint) {
      throw new NotFoundError(
        'This request was answered already, has expired, or was begun in another browser. Start again from your client.',
      );
    }
    const shown = {
      client: printable(shorten(client.clientName?.trim() || 'An unnamed client', 100)),
      publisher: URL.parse(clientId)?.host ?? null,
      redirectUri,
      endpoint,
      days: directory.settings.oauth.grantDays,
    };
    return { interaction, clientId, shown };
  }

  /** The library builds its URLs from these headers. They say what we know, whatever the request said. */
  private exchangeOf({ request, raw }: FastifyReply): [IncomingMessage, ServerResponse] {
    const { host, protocol } = new URL(this.options.publicUrl());
    Object.assign(request.raw.headers, {
      'x-forwarded-for': request.ip,
      'x-forwarded-host': host,
      'x-forwarded-proto': protocol.slice(0, -1),
    });
    return [request.raw, raw];
  }
}
