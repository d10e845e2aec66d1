import type { Hints, PolicedMethod, RiskClass } from '../../core/model/policy.js';
import type { SafetyScore } from '../../core/model/scores.js';
import type { Arguments } from './arguments.js';

/** All that a rule can know about a request. A field that does not apply is absent, and then matches no rule on it. */
export interface Facts {
  readonly user: string;
  readonly groups: readonly string[];
  readonly method: PolicedMethod;
  readonly server: string;
  readonly sandboxed: boolean;
  readonly safety?: SafetyScore;
  readonly quality?: number;
  readonly vulnerabilities?: readonly string[];
  readonly installScripts?: boolean;
  /** The server's own name for it. */
  readonly tool?: string;
  readonly prompt?: string;
  readonly resource?: string;
  readonly risk?: RiskClass;
  readonly hints?: Hints;
  readonly elicitation?: 'form' | 'url';
  /** Absent when a list is filtered, where no condition can be evaluated. */
  readonly args?: Arguments;
}
