import type { LintDimension } from '../../../core/model/lint.js';
import { quoted } from '../../../core/text/printable.js';
import type { Parameter } from '../parameters.js';
import type { Tool } from '../tool.js';

interface Manifest {
  readonly tools: readonly Tool[];
  readonly tokens: number;
}

export interface Flaw {
  /** Absent where the manifest as a whole is at fault. */
  readonly tool?: Tool;
  readonly message: string;
  /** From the tool. */
  readonly pointer?: string;
  /** How much of the manifest it spoils, from 0 to 1. One tool's share unless given. */
  readonly extent?: number;
}

export interface DesignRule {
  readonly id: string;
  readonly dimension: LintDimension;
  readonly severity: 'low' | 'medium';
  /** The most that it takes from its dimension's 100. */
  readonly points: number;
  readonly reason: string;
  readonly fix: string;
  readonly check: (manifest: Manifest) => Flaw[];
}

const MAX_NAMES_LISTED = 5;

/** A check that judges each tool alone. `judge` returns the message, if there is a flaw. */
export function eachTool(judge: (tool: Tool) => string | undefined): DesignRule['check'] {
  return ({ tools }) =>
    tools.flatMap((tool) => {
      const message = judge(tool);
      return message === undefined ? [] : [{ tool, message }];
    });
}

/** A check that reports a tool once, naming its flawed parameters after `lead`. */
export function eachParameter(
  lead: string,
  isFlawed: (parameter: Parameter, tool: Tool) => boolean,
): DesignRule['check'] {
  return ({ tools }) =>
    tools.flatMap((tool) => {
      const flawed = tool.parameters.filter((parameter) => isFlawed(parameter, tool));
      if (!flawed[0]) return [];
      return [
        { tool, message: `${lead} ${listOf(flawed.map(({ name }) => name))}.`, pointer: flawed[0].pointer },
      ];
    });
}

/** Each tool that has the same key as an earlier one, with that one. An empty key matches nothing. */
export function repeats(
  tools: readonly Tool[],
  keyOf: (tool: Tool) => string,
): { tool: Tool; first: Tool }[] {
  const firsts = new Map<string, Tool>();
  return tools.flatMap((tool) => {
    const key = keyOf(tool);
    const first = firsts.get(key);
    if (key && !first) firsts.set(key, tool);
    return first ? [{ tool, first }] : [];
  });
}

/** Where `value` lies between two limits, from 0 to 1, with each doubling counting the same. */
export function overrun(value: number, fine: number, worst: number): number {
  return Math.min(1, Math.log(value / fine) / Math.log(worst / fine));
}

function listOf(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const listed = distinct.slice(0, MAX_NAMES_LISTED).map(quoted).join(', ');
  return distinct.length > MAX_NAMES_LISTED
    ? `${listed} and ${distinct.length - MAX_NAMES_LISTED} more`
    : listed;
}
