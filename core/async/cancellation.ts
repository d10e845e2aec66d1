/** What the path of a call takes, so that it serves a `Cancellation` as well as the platform's own signal. */
export type Signal = AbortSignal | Cancellation;

/**
 * An `AbortController` and its signal in one. The platform's costs more to make and to listen to than a
 * policy decision does, and every call needs one, though few are ever cancelled.
 */
export class Cancellation {
  aborted = false;
  reason: unknown;
  private listeners: readonly (() => void)[] = [];
  private controller: AbortController | undefined;

  /** For the platform's own functions. */
  get native(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.aborted) this.controller.abort(this.reason);
    return this.controller.signal;
  }

  abort(): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = new DOMException('This operation was aborted', 'AbortError');
    // An earlier listener may remove a later one.
    for (const listener of this.listeners) if (this.listeners.includes(listener)) listener();
    this.listeners = [];
    this.controller?.abort(this.reason);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(_type: 'abort', listener: () => void): void {
    this.listeners = [...this.listeners, listener];
  }

  removeEventListener(_type: 'abort', listener: () => void): void {
    this.listeners = this.listeners.filter((other) => other !== listener);
  }
}

export function nativeSignal(signal: Signal): AbortSignal {
  return signal instanceof Cancellation ? signal.native : signal;
}
