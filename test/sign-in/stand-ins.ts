import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { REDIRECT_URI } from './support.js';

/** Serves JSON documents by path, on loopback. */
async function serveDocuments(server) {
  const host = { documents: {}, asked: [], connections: 0 };
  server.on('connection', () => host.connections++);
  server.on('request', ({ url }, response) => {
    host.asked.push(url);
    if (!host.documents[url]) response.writeHead(404).end();
    else
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(host.documents[url]));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  async function close() {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }
  return Object.assign(host, { port: server.address().port, close });
}

/** Where a client's maker publishes its client ID metadata document. */
export async function startDocumentHost({ key, cert }) {
  const host = await serveDocuments(createHttpsServer({ key, cert }));
  const origin = `https://localhost:${host.port}`;
  function publish(path, more) {
    host.documents[path] = {
      client_id: origin + path,
      client_name: 'Published client',
      redirect_uris: [REDIRECT_URI],
      ...more,
    };
    return origin + path;
  }
  return Object.assign(host, { origin, publish });
}

/** A plain OAuth server (RFC 8414) whose keys can change, and which signs whatever it is given. */
export async function startIssuer() {
  const host = await serveDocuments(createServer());
  const issuer = `http://127.0.0.1:${host.port}`;
  host.documents['/.well-known/oauth-authorization-server'] = { issuer, jwks_uri: `${issuer}/keys` };
  const running = Object.assign(host, {
    issuer,
    async rotate() {
      const [{ privateKey, publicKey }, kid] = [await generateKeyPair('RS256'), randomUUID()];
      running.signing = { privateKey, kid };
      host.documents['/keys'] = { keys: [{ ...(await exportJWK(publicKey)), kid }] };
    },
  });
  await running.rotate();
  return running;
}

export function signedBy({ issuer, signing: { privateKey, kid } }, claims) {
  const iat = Math.floor(Date.now() / 1000);
  return new SignJWT({ iss: issuer, iat, exp: iat + 600, jti: randomUUID(), ...claims })
    .setProtectedHeader({ alg: 'RS256', kid })
    .sign(privateKey);
}

/** The gateway as a client of test/support/oidc-provider.ts. As a native one, it may listen on any port. */
export const GATEWAY_CLIENT = {
  client_id: 'gatehouse',
  client_secret: 'the-secret-of-the-gateway',
  application_type: 'native',
  redirect_uris: ['http://127.0.0.1/api/v1/sso/corp/callback'],
};

export function corpSettings({ issuer }) {
  return {
    issuer,
    label: 'Corp',
    clientId: GATEWAY_CLIENT.client_id,
    clientSecret: '${env:CORP_SECRET}',
    scopes: ['profile', 'email', 'groups'],
    mappings: { engineering: { groups: ['dev'] }, 'it-ops': { groups: ['ops'], roles: ['admin'] } },
  };
}
