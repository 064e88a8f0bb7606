import type { Id } from '../../paths/login.ts';
import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import type { Day } from '../../time/days.ts';
import type { Foothold, Trail } from './trails.ts';

/** What an alert has left on an edge, a host or an account. */
export interface Mark {
  foothold: Foothold;
  day: Day;
  /** Whether the evidence was ever overwhelming. */
  isSure: boolean;
  /** On how many days it has been in an alert. */
  days: number;
}

export type SavedOpenCampaigns = Record<'edges' | 'seats' | 'bases' | 'accounts', Map<string | Id, Mark>>;

/** The campaigns that were alerted on, until they have been quiet for a month. */
export class OpenCampaigns {
  readonly #marks: SavedOpenCampaigns;

  constructor(saved?: SavedOpenCampaigns) {
    this.#marks = structuredClone(saved) ?? {
      edges: new Map(),
      seats: new Map(),
      bases: new Map(),
      accounts: new Map(),
    };
  }

  onEdge(user: Id, src: Id, dst: Id): Mark | undefined {
    return this.#marks.edges.size > 0 ? this.#marks.edges.get(`${user} ${src} ${dst}`) : undefined;
  }

  onSeat(user: Id, src: Id): Mark | undefined {
    return this.#marks.seats.get(`${user} ${src}`);
  }

  /** The sure campaign that brought stolen accounts to this host, and used them from there. */
  basedOn(host: Id): Mark | undefined {
    return this.#marks.bases.get(host);
  }

  /** The sure campaign that stole this account. */
  holding(account: Id): Mark | undefined {
    return this.#marks.accounts.get(account);
  }

  /** Records one step of today's alert. */
  mark({ user, src, dst, stolen, brought, foothold }: Trail, day: Day, isSure: boolean, isProven: boolean): Mark {
    const { edges, seats, bases, accounts } = this.#marks;
    const before = this.onSeat(user, src);
    const days = (before?.days ?? 0) + Number(before?.day !== day);
    const mark = { foothold: { ...foothold }, day, days, isSure: (isSure && stolen) || (before?.isSure ?? false) };
    edges.set(`${user} ${src} ${dst}`, mark);
    seats.set(`${user} ${src}`, mark);
    if (isProven && stolen) accounts.set(user, mark);
    if (isProven && brought) bases.set(src, mark);
    return mark;
  }

  startDay(day: Day): void {
    for (const marks of Object.values(this.#marks)) {
      for (const [key, mark] of marks) if (day - mark.day > HISTORY_DAYS) marks.delete(key);
    }
  }

  save(): SavedOpenCampaigns {
    return structuredClone(this.#marks);
  }
}
