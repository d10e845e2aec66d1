import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import type { Edit } from './edit-settings.js';
import { tomlKey, tomlTable, tomlValue } from './toml-table.js';

type Statement = AST.TOMLTable | AST.TOMLKeyValue;

/** Sets one entry, and leaves every other character as it is. */
export function editToml(text: string, { section, name, entry, lineEnd }: Edit): string {
  const statements = statementsOf(parseTOML(text).body[0].body, []);
  const find = (...wanted: string[]): Statement[] =>
    statements.filter(({ path }) => wanted.every((key, at) => path[at] === key)).map(({ node }) => node);
  const ours = find(section, name).filter((node, _at, all) => !all.some((outer) => encloses(outer, node)));
  const table = tomlTable([section, name], entry).join(lineEnd);

  // A table that is written inline is closed to headings.
  const [servers] = find(section);
  if (
    servers?.type === 'TOMLKeyValue' &&
    servers.value.type === 'TOMLInlineTable' &&
    servers.key.keys.length === 1
  ) {
    const pair = `${tomlKey(name)} = ${tomlValue(entry)}`;
    const inside = servers.value.range[0] + 1;
    const [start, end] = ours[0]?.range ?? [inside, inside];
    const added = ours[0] ? pair : ` ${pair}${servers.value.body.length > 0 ? ',' : ' '}`;
    return text.slice(0, start) + added + text.slice(end);
  }

  const inPlace = ours.find(({ type }) => type === 'TOMLTable');
  const edited = ours.reduceRight(
    (rest, node) =>
      rest.slice(0, node.range[0]) + (node === inPlace ? table : '') + rest.slice(node.range[1]),
    text,
  );
  if (inPlace) return edited;
  const gap = edited === '' ? '' : lineEnd.repeat(edited.endsWith('\n') ? 1 : 2);
  return edited + gap + table + lineEnd;
}

/** Every table and pair with its full path, in the order of the text. */
function statementsOf(
  nodes: readonly Statement[],
  above: readonly string[],
): { path: string[]; node: Statement }[] {
  return nodes.flatMap((node) => {
    const path = [...above, ...getStaticTOMLValue(node.key)];
    const holder = node.type === 'TOMLTable' ? node : node.value;
    return [{ path, node }, ...('body' in holder ? statementsOf(holder.body, path) : [])];
  });
}

function encloses(outer: Statement, inner: Statement): boolean {
  return outer !== inner && outer.range[0] <= inner.range[0] && inner.range[1] <= outer.range[1];
}
