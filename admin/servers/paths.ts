export type ServerTab = 'review' | 'show' | 'tools' | 'sandbox' | 'logs' | 'history' | 'settings';

export function serverPath(name: string, tab: ServerTab = 'show'): string {
  return `/servers/${name}/${tab}`;
}
