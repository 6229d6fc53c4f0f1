// This module has the helpers for waiting and for cancelling with an `AbortSignal`.

export type Timer = ReturnType<typeof setTimeout>;

/** The options of a method that waits. */
export interface WaitOptions {
  /** Stops the wait, and throws the signal's reason. A request may still have been carried out. */
  signal?: AbortSignal;
}

/** Waits for `ms` milliseconds, or until the signal is aborted. */
export function pause(ms: number, signal?: AbortSignal) {
  return new Promise<void>((resume) => {
    if (signal?.aborted) return resume();
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resume();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

/** Waits for a promise, but throws the signal's reason as soon as the signal is aborted. */
export function untilAborted<T>(promise: Promise<T>, signal: AbortSignal) {
  return new Promise<T>((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * A group of running tasks that can all be cancelled at once. It does the job of `AbortSignal.any`,
 * which older browsers and the first releases of Node.js 20 lack.
 */
export class Scope {
  private readonly tasks = new Set<AbortController>();
  private reason?: Error;

  get closed() {
    return this.reason !== undefined;
  }

  throwIfClosed() {
    if (this.reason) throw this.reason;
  }

  /** Runs `work` with a signal that is aborted when `signal` is, or when the scope closes. */
  async run<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>) {
    this.throwIfClosed();
    signal?.throwIfAborted();
    const task = new AbortController();
    const abort = () => task.abort(signal?.reason);
    signal?.addEventListener("abort", abort);
    this.tasks.add(task);
    try {
      return await work(task.signal);
    } finally {
      this.tasks.delete(task);
      signal?.removeEventListener("abort", abort);
    }
  }

  close() {
    this.reason ??= new DOMException("The connection is closed.", "AbortError");
    for (const task of this.tasks) task.abort(this.reason);
  }
}
