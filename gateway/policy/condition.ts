import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { cpuBudget } from '../../core/async/cpu-budget.js';
import { messageOf } from '../../core/model/errors.js';
import type { Arguments } from './arguments.js';
import type { Facts } from './facts.js';

const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter', 'map']);
/** The library's own `matches` backtracks, so each use is renamed to one that runs in linear time. */
const LINEAR_MATCHES = 'matchesRe2';

const withinBudget = cpuBudget(250);

/** Throws where the condition cannot be evaluated. */
export type Condition = (facts: Facts, args: Arguments) => boolean;

/** Compiles the CEL conditions of one policy. */
export class ConditionCompiler {
  private readonly patterns = new Map<string, RE2JS>();
  private readonly environment = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  })
    .registerVariable('args', 'map<string, dyn>')
    .registerVariable('user', 'string')
    .registerVariable('groups', 'list<string>')
    .registerVariable('server', 'string')
    .registerVariable('tool', 'string')
    .registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text: string, pattern: string) =>
      this.patterns.get(pattern)?.matcher(text).find(),
    );

  /** Throws, with the reason as its message, for a condition that could never be sound. */
  compile(source: string): Condition {
    const { valid, type, error } = this.environment.check(source);
    if (!valid) throw new Error(firstLine(error));
    if (type !== 'bool' && type !== 'dyn')
      throw new Error(`it gives a ${type}, where true or false is needed`);

    const { ast } = this.environment.parse(source);
    const loopBodies = nodesOf(ast)
      .filter(isLoop)
      .flatMap((loop) => loop.args[2].flatMap(nodesOf));
    if (loopBodies.some(isLoop))
      throw new Error('a loop inside a loop could take too long on large arguments');
    const evaluate = this.environment.parse(this.withLinearMatching(source, ast));
    // Reading the arguments once for each of their own elements is a nested loop in disguise.
    const mayBeSlow = loopBodies.some((node) => node.op === 'id' && node.args === 'args');

    return ({ user, groups, server, tool = '' }, args) => {
      const context = { args: args(), user, groups, server, tool };
      const result: unknown = mayBeSlow ? withinBudget((): unknown => evaluate(context)) : evaluate(context);
      if (typeof result !== 'boolean') throw new Error('it gave neither true nor false');
      return result;
    };
  }

  private withLinearMatching(source: string, ast: ASTNode): string {
    const positions = nodesOf(ast).flatMap((node) => {
      if (node.op !== 'rcall' || node.args[0] !== 'matches') return [];
      const [pattern] = node.args[2];
      if (pattern?.op !== 'value' || typeof pattern.args !== 'string')
        throw new Error('matches() takes a pattern in quotes');
      this.patterns.set(pattern.args, RE2JS.compile(pattern.args));
      return source.lastIndexOf('matches', pattern.start - 1);
    });
    return positions
      .sort((a, b) => b - a)
      .reduce((text, at) => text.slice(0, at) + LINEAR_MATCHES + text.slice(at + 'matches'.length), source);
  }
}

export function firstLine(error: unknown): string {
  return messageOf(error).split('\n')[0] ?? '';
}

function isLoop(node: ASTNode): node is Extract<ASTNode, { op: 'rcall' }> {
  return node.op === 'rcall' && LOOPS.has(node.args[0]);
}

function nodesOf(node: ASTNode): ASTNode[] {
  const children =
    node.op === 'value' ? [] : [node.args].flat(3).filter((child) => typeof child === 'object');
  return [node, ...children.flatMap(nodesOf)];
}
