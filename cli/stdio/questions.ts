import { asObject, asString, type JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import { notificationText } from '../../core/protocol/jsonrpc.js';

/**
 * The gateway's questions to a legacy client. Each session numbers them from one, so a late "yes" to a question
 * from before a restart would confirm another call. The client therefore sees ids that name the session.
 */
export class Questions {
  private session = 1;
  /** The gateway's ids, by those that the client was given. */
  private readonly open = new Map<string, string>();

  /** Rewrites what comes from the session that is open now. Undefined for what the client must not see. */
  renamer(): (text: string, message: JsonObject) => string | undefined {
    const { session } = this;
    return (text, message) => {
      const params = asObject(message.params) ?? {};
      const isWithdrawal = message.method === 'notifications/cancelled';
      const id = asString(isWithdrawal ? params.requestId : message.id);
      if (message.method === undefined || id === undefined) return text;
      if (session !== this.session) return undefined;
      const shown = `${session}-${id}`;
      if (isWithdrawal) this.open.delete(shown);
      else this.open.set(shown, id);
      return writeJson(
        isWithdrawal ? { ...message, params: { ...params, requestId: shown } } : { ...message, id: shown },
      );
    };
  }

  /** The answer as the gateway expects it. Undefined if its question is no longer open. */
  answer(message: JsonObject): string | undefined {
    const shown = asString(message.id) ?? '';
    const id = this.open.get(shown);
    this.open.delete(shown);
    return id === undefined ? undefined : writeJson({ ...message, id });
  }

  /** Returns the notices that take the open questions back. */
  abandon(): string[] {
    const notices = [...this.open.keys()].map((requestId) =>
      notificationText('notifications/cancelled', { requestId }),
    );
    this.open.clear();
    this.session++;
    return notices;
  }
}
