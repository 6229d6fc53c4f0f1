/** Limits how many tasks run at once. The others wait, and start in the order of their arrival. */
export class Slots {
  private readonly line = new Set<() => void>();

  constructor(private free: number) {}

  /** Runs `work` at once if a slot is free. Otherwise it waits for a free one first. */
  async run<T>(work: () => Promise<T>, signal?: AbortSignal) {
    if (this.free > 0) this.free--;
    else await this.waitInLine(signal);
    try {
      return await work();
    } finally {
      const [next] = this.line;
      if (next) next();
      else this.free++;
    }
  }

  private waitInLine(signal?: AbortSignal) {
    signal?.throwIfAborted();
    return new Promise<void>((start, fail) => {
      const leave = () => {
        this.line.delete(leave);
        signal?.removeEventListener("abort", leave);
        if (signal?.aborted) fail(signal.reason);
        else start();
      };
      this.line.add(leave);
      signal?.addEventListener("abort", leave);
    });
  }
}
