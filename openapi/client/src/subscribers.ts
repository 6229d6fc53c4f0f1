// This module calls the page's listeners.

/**
 * Calls `listener` after each change, and returns a function that unsubscribes it. It needs no
 * `this`, so you can pass it directly to React's `useSyncExternalStore`.
 */
export type Subscribe = (listener: () => void) => () => void;

export class Subscribers {
  // Each subscription is an object of its own, so that one function can be subscribed twice.
  private readonly all = new Set<{ listener: () => void }>();

  readonly subscribe: Subscribe = (listener) => {
    const subscription = { listener };
    this.all.add(subscription);
    return () => void this.all.delete(subscription);
  };

  notify() {
    for (const each of [...this.all]) if (this.all.has(each)) isolated(each.listener);
  }
}

/** Runs a listener. If it throws, the error is reported as uncaught, and the client carries on. */
export function isolated(listener: () => void) {
  try {
    listener();
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
