import type { CatalogNotice } from './catalog.js';
import type { RiskClass } from './policy.js';

export type Severity = 'low' | 'medium' | 'high';

/** What can be pinned. */
export type Subject = 'tool' | 'prompt' | 'instructions';

/** One field that differs. The values are JSON text, and null where the field is absent. */
export interface FieldChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export interface Alert {
  readonly id: string;
  /** `tool-changed` is any changed or new definition; `tool-flagged` one that the description scan held from the start. */
  readonly kind: 'tool-changed' | 'tool-flagged' | 'score-fell' | CatalogNotice['kind'];
  readonly severity: Severity;
  readonly status: 'open' | 'accepted' | 'dismissed' | 'superseded';
  readonly server: string;
  readonly subject: Subject | null;
  /** The name of the tool or prompt. */
  readonly tool: string | null;
  readonly message: string;
  readonly changes: readonly FieldChange[];
  readonly findings: readonly {
    readonly rule: string;
    readonly severity: Severity;
    readonly message: string;
  }[];
  readonly createdAt: string;
  readonly resolvedBy: string | null;
}

/** One of a server's tools, as an admin needs to see it. */
export interface ToolStatus {
  readonly name: string;
  readonly exposedName: string;
  readonly description: string | null;
  readonly held: boolean;
  readonly risk: RiskClass;
  /**
   * Where the class comes from: an admin, the tool's annotations, the default for a tool with none,
   * the server not being trusted, or a name that belies the annotations.
   */
  readonly basis: 'admin' | 'annotations' | 'unannotated' | 'untrusted' | 'name';
  /** For a tool that counts as destructive only because nothing better is known. */
  readonly suggested: RiskClass | null;
}
