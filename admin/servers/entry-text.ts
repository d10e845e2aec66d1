/** An entry as one line to a value, such as `limits.memoryMb: 512`. What is empty is left out. */
export function entryText(value: unknown, path = ''): string {
  if (typeof value !== 'object' || value === null) return `${path}: ${String(value)}\n`;
  return Object.entries(value)
    .map(([key, inner]) =>
      entryText(inner, Array.isArray(value) ? `${path}[${key}]` : [path, key].filter(Boolean).join('.')),
    )
    .join('');
}
