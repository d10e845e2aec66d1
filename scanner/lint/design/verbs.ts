/** Deletions, payments and messages: what cannot be taken back. */
export const IRREVERSIBLE_VERBS: ReadonlySet<string> = new Set(
  `delete remove rm drop destroy purge erase wipe truncate uninstall kill terminate revoke prune
  refund pay withdraw transfer send`.split(/\s+/),
);

const OTHER_VERBS: ReadonlySet<string> = new Set(
  `get list ls search read find describe fetch show view check count preview validate verify estimate
  create add update edit set drag`.split(/\s+/),
);

/** The first word that names an action. Later ones are its object, as in `get_refund` or `create_list`. */
export function verbOf(words: readonly string[]): string | undefined {
  return words.find((word) => IRREVERSIBLE_VERBS.has(word) || OTHER_VERBS.has(word));
}
