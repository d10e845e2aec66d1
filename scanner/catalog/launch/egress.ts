import { egressGrantSchema, parseEgressGrant } from '../../../core/model/egress.js';
import type { ServerJson } from '../../../core/model/server-json.js';
import { extensionOf } from '../../../core/server-json/toolhive.js';
import { quoted } from '../../../core/text/printable.js';
import { fieldsOf, listOf, tagsOf } from '../../facts/fields.js';

const LOCAL_NAME = /^[^.]*$|\.(localhost|local|internal)$/;
const HOW_TO_ALLOW = 'See what it tries with "gatehouse server hosts", and allow the hosts that it needs.';

/** The hosts that an entry declares, less those that a stranger should not be able to ask for. */
export function declaredEgress(server: ServerJson): { egress: string[]; notes: string[] } {
  const permissions = fieldsOf(extensionOf(server)?.fields.permissions);
  const outbound = fieldsOf(fieldsOf(permissions.network).outbound);
  const ports = listOf(outbound.allow_port).filter((port) => typeof port === 'number');
  const wanted = tagsOf(outbound.allow_host)
    // A leading dot covers the domain and all below it.
    .flatMap((host) => (host.startsWith('.') ? [host.slice(1), `*${host}`] : host))
    .flatMap((host) =>
      host.includes(':') || ports.length === 0 ? host : ports.map((port) => `${host}:${port}`),
    );
  const egress = [...new Set(wanted.filter(isPublicName))];
  const refused = wanted.filter((grant) => !isPublicName(grant));
  const notes = refused.map(
    (grant) =>
      `It asks to reach ${quoted(grant)}, which is local, an address or too broad. That was left out.`,
  );
  if (outbound.insecure_allow_all === true)
    notes.push(`It asks for the whole network, which is never granted. ${HOW_TO_ALLOW}`);
  else if (egress.length === 0) notes.push(`It declares no hosts, so it gets no network. ${HOW_TO_ALLOW}`);
  return { egress, notes };
}

function isPublicName(text: string): boolean {
  if (!egressGrantSchema.safeParse(text).success) return false;
  const grant = parseEgressGrant(text);
  return grant.kind !== 'addresses' && !LOCAL_NAME.test(grant.kind === 'name' ? grant.name : grant.suffix);
}
