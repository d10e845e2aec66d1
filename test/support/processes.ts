import { readdirSync, readFileSync } from 'node:fs';

/** Every live process below this one, from /proc. */
export function descendantsOf(pid) {
  const read = (path) => {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  };
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({
      pid: Number(name),
      parent: Number(/^PPid:\s*(\d+)/m.exec(read(`/proc/${name}/status`))?.[1]),
    }));
  const below = (root) =>
    parents.filter(({ parent }) => parent === root).flatMap((child) => [child.pid, ...below(child.pid)]);
  return below(pid).map((each) => ({
    pid: each,
    command: read(`/proc/${each}/cmdline`).replaceAll('\0', ' '),
  }));
}
