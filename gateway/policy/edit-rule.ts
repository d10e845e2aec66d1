import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { type Document, isCollection, isMap, isScalar, isSeq, type Node, visit, type YAMLMap } from 'yaml';
import { YamlSource } from '../../core/config/yaml-source.js';
import { InputError, NotFoundError } from '../../core/model/errors.js';
import type { Rule } from '../../core/model/policy.js';
import { quoted } from '../../core/text/printable.js';
import { rulesOf } from './draft.js';
import { STYLE } from './text.js';

const DIFF_DEADLINE_MS = 1000;

/**
 * The policy's text with the rule `id` replaced, or removed if `given` is null. Where no rule has that id, it is added.
 * Comments stay, and so does the layout of the lines that do not change.
 */
export function withRule(text: string, id: string, given: Rule | null): string {
  // Without the keys that are set to undefined.
  const rule = JSON.parse(JSON.stringify(given)) as Rule | null;
  const rules = rulesOf(text);
  const found = rules.findIndex((candidate) => candidate.id === id);
  if (found < 0 && !rule) throw new NotFoundError(`The policy has no rule ${quoted(id)}.`);
  const index = found < 0 ? rules.length : found;
  const wanted = rules.toSpliced(index, 1, ...(rule ? [rule] : []));

  const { document } = new YamlSource('policy', text);
  const style = { ...STYLE, indentSeq: !/^- /m.test(text) };
  const before = document.toString(style);
  edit(document, index, rules[index], rule);
  const attempts = [
    () => withLayoutOf(text, before, document.toString(style)),
    () => document.toString(style),
  ];
  for (const attempt of attempts) {
    try {
      const edited = attempt();
      if (isDeepStrictEqual(rulesOf(edited), wanted)) return edited;
    } catch {
      // The layouts did not fit together, or an alias has lost its anchor.
    }
  }
  throw new InputError(
    `The rule ${quoted(id)} shares parts with another through YAML anchors. Edit it as YAML.`,
  );
}

function edit(document: Document, index: number, old: Rule | undefined, rule: Rule | null): void {
  const list = document.get('rules');
  if (!isSeq(list)) return;
  const node = list.items[index];
  if (!rule) list.delete(index);
  else if (isMap(node) && old) update(document, node, old, rule);
  else {
    const added = document.createNode({}) as YAMLMap;
    update(document, added, {}, rule);
    const last = list.items.at(-1);
    if (last === undefined) list.flow = false;
    added.spaceBefore = isMap(last) && last.spaceBefore;
    list.items[index] = added;
  }
}

function update(
  document: Document,
  node: YAMLMap,
  old: Record<string, unknown>,
  rule: Record<string, unknown>,
): void {
  for (const key of Object.keys(old)) if (!(key in rule)) node.delete(key);
  for (const [key, value] of Object.entries(rule)) {
    if (!isDeepStrictEqual(old[key], value)) node.set(key, nodeFor(document, value, node.get(key, true)));
  }
}

/** The entries of a list that stay are kept as they are, since each may have a comment. */
function nodeFor(document: Document, value: unknown, earlier: unknown): Node {
  if (isSeq(earlier) && Array.isArray(value)) {
    const unused = [...earlier.items] as Node[];
    earlier.items = value.map((entry) => {
      const at = unused.findIndex((item) => isDeepStrictEqual(item.toJS(document), entry));
      return at < 0 ? nodeFor(document, entry, undefined) : unused.splice(at, 1)[0];
    });
    return earlier;
  }
  const node = document.createNode(value) as Node;
  visit(node, {
    Collection(_key, collection) {
      collection.flow = !(isSeq(collection) && collection.items.some(isMap));
    },
  });
  if (isScalar(earlier) || isCollection(earlier))
    Object.assign(node, { comment: earlier.comment, commentBefore: earlier.commentBefore });
  return node;
}

/** `before` is `original` as the library writes it. Where they go line for line, untouched lines come from the original. */
function withLayoutOf(original: string, before: string, after: string): string {
  const linesOf = (text: string): string[] => text.trimEnd().split(/\r?\n/);
  const own = linesOf(original);
  const changes = diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_DEADLINE_MS });
  if (!changes || own.length !== linesOf(before).length) return after;
  const lines = changes.flatMap(({ added, removed, value }) => {
    if (added) return value;
    const untouched = own.splice(0, value.length);
    return removed ? [] : untouched;
  });
  return [...lines, ''].join(original.includes('\r\n') ? '\r\n' : '\n');
}
