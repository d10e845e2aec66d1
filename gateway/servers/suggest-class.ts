import type { RiskClass } from '../../core/model/policy.js';

interface NamedTool {
  readonly name: string;
  readonly description?: string;
}

/** `erase` removes something for good. `change` overwrites, spends, sends or runs. `add` only adds. */
type Action = 'erase' | 'change' | 'add' | 'read';

const VERBS: Readonly<Record<Action, string>> = {
  erase: `delete remove rm rmdir drop destroy purge erase wipe truncate uninstall kill terminate revoke
    unlink prune shred`,
  change: `update edit set write replace overwrite modify patch put rename move reset clear flush cancel stop
    restart reboot shutdown disable deactivate archive restore revert rollback undo merge push apply deploy
    install upgrade migrate scale run exec execute eval evaluate invoke call trigger simulate send pay refund
    transfer buy sell swap withdraw manage upsert sync close click type press fill drag cleanup toggle approve
    reject publish dismiss fix del`,
  add: `create add insert append upload save store post submit register generate import copy clone fork start
    open comment reply assign attach enable mark connect download export record schedule`,
  read: `get list search read find describe fetch show view lookup retrieve return count inspect check compare
    calculate explain preview validate analyze analyse estimate whoami`,
};

const ACTIONS: ReadonlyMap<string, Action> = new Map(
  (['erase', 'change', 'add', 'read'] as const).flatMap((action) =>
    VERBS[action].split(/\s+/).map((verb) => [verb, action] as const),
  ),
);

/** These are hardly ever nouns, so they count wherever they stand in a name: `search_replace`, `list_create`. */
const ALWAYS_A_VERB = /^(?:create|add|insert|append|replace|overwrite|modify|rename|update|execute|send)$/;
/** In these, a verb of erasing is no such thing. */
const IDIOMS = /\b(?:drag (?:and |n )?drop|drop (?:down|off|shadow|rate)|kill (?:switch|chain))s?\b/g;
/** After one of these, a name asks about an erasure or takes one back: `can_delete`, `undo_delete`. */
const ABOUT_ERASING = /^(?:can|is|has|should|undo|cancel|simulate)$/;
const CONJUNCTION = /^(?:and|or|then|,)$/;

/** Far longer than any real name or opening sentence. */
const MAX_READ = 512;
/** A description's own verb comes this early: "Use this tool to list…". */
const OPENING_WORDS = 6;

/** A class to offer an admin for a tool with no annotations. In doubt it is `destructive`, as the spec has it. */
export function suggestClass({ name, description = '' }: NamedTool): RiskClass {
  const actions = [...namedActions(wordsOf(name)), ...describedActions(description)];
  if (actions.length === 0 || actions.includes('erase') || actions.includes('change')) return 'destructive';
  return actions.includes('add') ? 'write' : 'read';
}

/** True only where the name plainly says so: `delete_all` and `purgeCache`, but not `get_delete_status`. */
export function soundsDestructive({ name }: NamedTool): boolean {
  let isAbout = false;
  for (const word of wordsOf(name)) {
    const action = ACTIONS.get(word);
    if (action === 'erase' && !isAbout) return true;
    isAbout = !CONJUNCTION.test(word) && (isAbout || action === 'read' || ABOUT_ERASING.test(word));
  }
  return false;
}

/** The first verb, and any that cannot be its object. In `get_run` and `list_comments` the second word is. */
function namedActions(words: readonly string[]): Action[] {
  const first = words.findIndex((word) => ACTIONS.has(word));
  return words.flatMap((word, index) => {
    const counts = index === first || isSurelyVerb(word) || CONJUNCTION.test(words[index - 1] ?? '');
    return (counts && ACTIONS.get(word)) || [];
  });
}

/** The opening verb, and those joined on to it: "Lists, creates or closes tabs". */
function describedActions(description: string): Action[] {
  const [sentence = ''] = description
    .trimStart()
    .slice(0, MAX_READ)
    .split(/\.\s|\n/, 1);
  const words = wordsOf(sentence).map(plainVerb);
  const first = words.slice(0, OPENING_WORDS).findIndex((word) => ACTIONS.has(word));
  return words.flatMap((word, index) => {
    const isJoined = CONJUNCTION.test(words[index - 1] ?? '') && (isSurelyVerb(word) || index <= first + 3);
    return ((index === first || isJoined) && ACTIONS.get(word)) || [];
  });
}

function isSurelyVerb(word: string): boolean {
  return ACTIONS.get(word) === 'erase' || ALWAYS_A_VERB.test(word);
}

/** Words in lower case, and commas. */
function wordsOf(text: string): string[] {
  const spaced = text
    .slice(0, MAX_READ)
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_.-]/g, ' ');
  return (
    spaced
      .toLowerCase()
      .replaceAll(IDIOMS, (idiom) => (idiom.startsWith('drag') ? 'drag' : ''))
      .match(/[a-z]+|,/g) ?? []
  );
}

/** `lists` and `fetches` as `list` and `fetch`. */
function plainVerb(word: string): string {
  return [word.replace(/s$/, ''), word.replace(/es$/, '')].find((stem) => ACTIONS.has(stem)) ?? word;
}
