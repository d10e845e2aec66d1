export const TOOLSETS = { label: 'Toolsets', to: '/toolsets' };

export function apiPathOf(name: string): string {
  return `toolsets/${encodeURIComponent(name)}`;
}

export function pageOf(name: string, page: 'show' | 'edit' = 'show'): string {
  return `/${apiPathOf(name)}/${page}`;
}
