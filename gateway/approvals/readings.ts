import type { Audit } from '../audit/audit.js';
import type { User } from '../identity/principal.js';
import type { StoredApproval } from './approval-store.js';

/** Forgetting a reading only records it again. */
const MAX_REMEMBERED = 10_000;

/** Records who was shown another person's arguments: once for each approval, since an inbox asks every few seconds. */
export class Readings {
  private readonly recorded = new Set<string>();

  constructor(private readonly audit: Audit) {}

  async record(viewer: User, { id, userId, arguments: held, summary }: StoredApproval): Promise<void> {
    const key = `${id} ${viewer.id}`;
    if (held === null || userId === viewer.id || this.recorded.has(key)) return;
    await this.audit.record({
      action: 'audit.read',
      actor: viewer,
      callId: summary.call.id,
      details: { calls: 1, approval: id },
    });
    if (this.recorded.size >= MAX_REMEMBERED) this.recorded.clear();
    this.recorded.add(key);
  }
}
