// A tournament has no event stream. This module keeps it and its standings fresh by polling.

import { ApiError, type Tournament, type TournamentStanding } from "minesweeper-client";
import { showError } from "../../messages";
import { service } from "../../service";

const POLL_MS = 3000;
// After the close, the standings change only if a player is renamed, banned or deleted.
const POLL_CLOSED_MS = 30_000;
const PAGE_SIZE = 20;
const MAX_PAGE_SIZE = 100;

interface Reading {
  tournament: Tournament;
  standings: TournamentStanding[];
  me: TournamentStanding | null;
  total: number;
  /** The value of `performance.now()` before the first request of this reading was sent. */
  askedAt: number;
  /** The server's time minus `performance.now()`. The device's own date may be wrong. */
  clockOffset: number;
}

export class LiveTournament {
  /** This is true while the service refuses to give a newer reading. */
  isStale = false;
  onChange = () => {};
  private wanted = PAGE_SIZE;
  private holdUntil = 0;

  static async load(id: string) {
    return new LiveTournament(await read(id, PAGE_SIZE));
  }

  private constructor(public latest: Reading) {
    void this.poll();
    document.addEventListener("visibilitychange", () => document.hidden || this.tryRefresh());
  }

  get tournament() {
    return this.latest.tournament;
  }

  get me() {
    return this.latest.me;
  }

  /** The status changes as soon as a countdown ends, without waiting for the next reading. */
  get status() {
    const { status, opens_at, closes_at } = this.tournament;
    if (status === "closed" || !this.msUntil(closes_at)) return "closed";
    return status === "waiting" && this.msUntil(opens_at) ? "waiting" : "open";
  }

  msUntil(time: string) {
    return Math.max(0, Date.parse(time) - this.latest.clockOffset - performance.now());
  }

  async refresh() {
    const reading = await read(this.tournament.id, this.wanted);
    if (reading.askedAt < this.latest.askedAt) return;
    this.latest = reading;
    this.isStale = false;
    this.onChange();
  }

  /** Works like `refresh`, but never throws. It shows only the first of a series of errors. */
  async tryRefresh() {
    try {
      await this.refresh();
    } catch (error) {
      if (!this.isStale) showError(error);
      this.isStale = true;
      this.onChange();
      if (error instanceof ApiError) this.holdUntil = performance.now() + error.retryAfterMs;
    }
  }

  showMore() {
    this.wanted += PAGE_SIZE;
    return this.refresh();
  }

  private async poll() {
    while (true) {
      const ms = this.tournament.status === "closed" ? POLL_CLOSED_MS : POLL_MS;
      await new Promise((resume) => setTimeout(resume, ms));
      if (!document.hidden && performance.now() > this.holdUntil) await this.tryRefresh();
    }
  }
}

async function read(id: string, wanted: number): Promise<Reading> {
  const [path, askedAt] = [{ id }, performance.now()];
  // Read the tournament first. If it has closed, the standings that follow are then the final ones.
  const tournament = await service.call("GET /v1/tournaments/{id}", { path });
  const clockOffset = Date.parse(tournament.now) - performance.now();
  // A player who moves down between two requests can be on both pages.
  const rows = new Map<string, TournamentStanding>();
  const query: { limit: number; cursor?: string } = { limit: Math.min(wanted, MAX_PAGE_SIZE) };
  while (true) {
    const page = await service.call("GET /v1/tournaments/{id}/standings", { path, query });
    for (const row of page.items) rows.set(row.player_id, row);
    if (!page.next_cursor || rows.size >= wanted) {
      const standings = [...rows.values()].slice(0, wanted);
      return { tournament, standings, me: page.me, total: page.total, askedAt, clockOffset };
    }
    query.cursor = page.next_cursor;
  }
}
