import type { AuditAction, EventRecord } from '../../core/model/audit.js';

/** An action that another version recorded shows as its code. */
export const ACTIONS: Partial<Record<AuditAction, string>> = {
  'alert.accept': 'Alert accepted',
  'alert.dismiss': 'Alert dismissed',
  'alert.raised': 'Alert raised',
  'audit.erased': 'Record erased',
  'audit.exported': 'Record exported',
  'audit.read': 'Record read',
  'catalog.crawl': 'Catalog crawl started',
  'catalog.import': 'Catalog imported',
  'change.failed': 'Change failed',
  'config.reload': 'Config file read again',
  'connection.add': 'Account connected',
  'connection.expired': 'Account connection expired',
  'connection.remove': 'Account disconnected',
  'consent.expired': 'Consent expired',
  'consent.granted': 'Consent granted',
  'consent.refused': 'Consent refused',
  'consent.requested': 'Consent requested',
  'description.remove': 'Tool’s description restored',
  'description.set': 'Tool’s description replaced',
  'egress.allowed': 'Host reached',
  'egress.blocked': 'Host blocked',
  'gateway.start': 'Gateway started',
  'gateway.stop': 'Gateway stopped',
  'grant.create': 'Client let in',
  'grant.revoke': 'Client’s access ended',
  'group-mapping.add': 'Group mapping added',
  'group-mapping.remove': 'Group mapping removed',
  'login.failed': 'Sign-in failed',
  'login.succeeded': 'Signed in',
  'master-key.rotate': 'Master key replaced',
  'pin.accepted': 'Definitions pinned',
  'policy.set': 'Policy saved',
  'secret.remove': 'Secret removed',
  'secret.set': 'Secret stored',
  'server.add': 'Server added',
  'server.classes': 'Server’s risk classes set',
  'server.disable': 'Server disabled',
  'server.edit': 'Server changed',
  'server.enable': 'Server enabled',
  'server.failed': 'Server failed',
  'server.grants': 'Server’s hosts changed',
  'server.installed': 'Server installed',
  'server.remove': 'Server removed',
  'server.rescan': 'Server rescanned',
  'server.restart': 'Server restarted',
  'server.started': 'Server started',
  'server.stopped': 'Server stopped',
  'server.upgrade': 'Server upgraded',
  'sign-in-link.create': 'Sign-in link made',
  'target.remove': 'Target removed',
  'target.set': 'Target saved',
  'token.create': 'Token created',
  'token.revoke': 'Token revoked',
  'toolset.remove': 'Toolset removed',
  'toolset.set': 'Toolset saved',
  'user.create': 'User added',
  'user.password': 'User’s password set',
  'user.update': 'User changed',
};

/** `rememberMinutes` reads "remember minutes". Keys that people chose, such as API_TOKEN, stay as they are. */
function inWords(key: string): string {
  return /^[a-z][a-zA-Z]*$/.test(key) ? key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`) : key;
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null && (!Array.isArray(value) || value.some(isNested));
}

function plainOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(plainOf).join(', ');
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** A line for each value that is set, as "name: value". */
export function linesOf(value: unknown, path = ''): string[] {
  if (isNested(value))
    return Object.entries(value).flatMap(([key, inner]) =>
      linesOf(inner, path ? `${path} › ${inWords(key)}` : inWords(key)),
    );
  const text = plainOf(value).trimEnd();
  if (text === '') return [];
  return [path ? `${path}:${text.includes('\n') ? '\n' : ' '}${text}` : text];
}

/** What it was done to, where its details say. */
export function objectOf({ details }: EventRecord): string | undefined {
  const about: Record<string, unknown> = {
    ...details,
    ...(details.before as object),
    ...(details.after as object),
  };
  const name = about.user ?? about.name ?? about.host ?? about.tool ?? about.sink ?? about.address;
  if (typeof name === 'string') return name;
  return typeof about.version === 'number' ? `version ${about.version}` : undefined;
}
