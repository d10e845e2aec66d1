import type { RiskClass } from '../../core/model/policy.js';

interface NamedTool {
  readonly name: string;
  readonly description?: string;
}

/** `erase` removes something for good. `change` overwrites, spends, sends or runs. `add` only adds. */
type Action = 'erase' | 'change' | 'add' | 'read';

const VERBS: Readonly<Record<Action, string>> = {
  erase: `delete del remove rm rmdir drop destroy purge erase wipe truncate uninstall kill terminate revoke
    unlink prune shred`,
  change: `update edit set write replace overwrite modify patch put rename move reset clear flush cancel stop
    restart reboot shutdown disable deactivate archive restore revert rollback merge push apply deploy install
    upgrade migrate scale run exec execute eval evaluate invoke call send pay refund transfer buy sell swap
    withdraw manage upsert sync close click type press fill drag cleanup toggle approve reject publish dismiss`,
  add: `create add insert append upload save store post submit register generate import copy clone fork start
    open comment reply assign attach enable mark connect download export record schedule`,
  read: `get list search read find describe fetch show view lookup retrieve count inspect check compare
    calculate explain preview validate analyze analyse estimate whoami`,
};

const ACTIONS: ReadonlyMap<string, Action> = new Map(
  (['erase', 'change', 'add', 'read'] as const).flatMap((action) =>
    VERBS[action].split(/\s+/).map((verb) => [verb, action] as const),
  ),
);

const CONJUNCTIONS: ReadonlySet<string> = new Set(['and', 'or', 'then']);

/** Both are far longer than any real name or opening sentence. */
const MAX_NAME = 512;
const MAX_SENTENCE = 400;

/** A class to offer an admin for a tool with no annotations. In doubt it is `destructive`, as the spec has it. */
export function suggestClass({ name, description = '' }: NamedTool): RiskClass {
  const [sentence = ''] = description
    .trimStart()
    .slice(0, MAX_SENTENCE)
    .split(/\.\s|\n/, 1);
  const named = actionsOf(wordsOf(name));
  const described = actionsOf(wordsOf(sentence).map(plainVerb));
  const actions = [...named, ...described];
  if (actions.length === 0 || actions.includes('erase') || actions.includes('change')) return 'destructive';
  return actions.includes('add') ? 'write' : 'read';
}

/** True only where the name plainly says so: `delete_all` and `purgeCache`, but not `get_delete_status`. */
export function soundsDestructive({ name }: NamedTool): boolean {
  return actionsOf(wordsOf(name)).includes('erase');
}

/** The first verb, and any joined on by a conjunction. Other verbs are the nouns they act on: `get_run`. */
function actionsOf(words: readonly string[]): Action[] {
  const actions: Action[] = [];
  for (const [index, word] of words.entries()) {
    const action = ACTIONS.get(word);
    if (action && (actions.length === 0 || CONJUNCTIONS.has(words[index - 1] ?? ''))) actions.push(action);
  }
  return actions;
}

function wordsOf(text: string): string[] {
  const spaced = text.slice(0, MAX_NAME).replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  return spaced.toLowerCase().match(/[a-z]+/g) ?? [];
}

/** `lists` and `fetches` as `list` and `fetch`. */
function plainVerb(word: string): string {
  return [word.replace(/s$/, ''), word.replace(/es$/, '')].find((stem) => ACTIONS.has(stem)) ?? word;
}
