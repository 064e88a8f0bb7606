import { REGULAR } from '../../inventory/infer.ts';
import { type Id, NOBODY } from '../../paths/login.ts';
import { DAY_MS, HOUR_MS } from '../../time/days.ts';
import { CACHED_MS, SESSION_MS, worthOf } from './census.ts';
import type { Departures } from './departures.ts';
import { type OpenCampaigns, SURE } from './open-campaigns.ts';
import { TACTICS } from './tactics.ts';
import { knowsHost, type Today } from './today.ts';
import { type Foothold, footholdOf, type Lead, type Leads, paceAfter } from './trails.ts';

/** A lead that could not give a login these odds is passed over. */
const FAINT = 0.001;
const RECENT_MS = 2 * HOUR_MS;
/** A story with a way in is more use to an analyst, so it is told unless one without is this much likelier. */
const WAY_IN = 5;

/** The ways in which a login could be an intruder's step, summed. */
export class Explanation {
  /** Logins an hour like this one that intruders would make. */
  rate = 0;
  /** The likeliest way: it follows a lead, or it starts from a foothold that is known, or neither. */
  lead: Lead | undefined;
  foothold: Foothold | undefined;
  #best = 0;

  reset(): void {
    this.rate = this.#best = 0;
    this.lead = this.foothold = undefined;
  }

  add(rate: number, lead?: Lead, foothold?: Foothold): void {
    this.rate += rate;
    const merit = lead ? WAY_IN * rate : rate;
    if (merit <= this.#best) return;
    this.#best = merit;
    this.lead = lead;
    this.foothold = foothold;
  }
}

/** How many logins an hour, like the one at hand, intruders would make. */
export class Intruder {
  /** An intruder who has kept to the victim's own accounts so far, and one who has not. */
  readonly asVictim = new Explanation();
  readonly asThief = new Explanation();
  /** Whether the account had left no credentials on the source, so that a thief must have brought them. */
  brought = false;

  readonly #today: Today;
  readonly #departures: Departures;
  readonly #leads: Leads;
  readonly #open: OpenCampaigns;
  readonly #hoursToNext: Float32Array;
  /** The chance of the login's destination, for an intruder who keeps to the account's hosts and one who does not. */
  #familiar = 0;
  #blind = 0;
  /** The chance that a thief on the source takes this account to this destination. */
  #theft = 0;

  constructor(today: Today, departures: Departures, leads: Leads, open: OpenCampaigns) {
    this.#today = today;
    this.#departures = departures;
    this.#leads = leads;
    this.#open = open;
    this.#hoursToNext = hoursToNextLogin(today);
  }

  /** `usualRate` is the rate of the same login with no intruder about. */
  explain(at: number, usualRate: number): void {
    const { logins, census, beliefs } = this.#today;
    const lone = this.#loneliness(at);
    this.asVictim.reset();
    this.asThief.reset();
    this.#familiar = this.#familiarChoice(at);
    this.#blind = (0.3 * census.hosts.visitors[logins.dst[at]]) / census.totals.visitors + 0.7 / census.totals.hosts;
    this.#addStartAsVictim(at, lone);
    const isAtDesk = this.#worksHere(at);
    if (isAtDesk && logins.actor[at] === NOBODY && this.#leads.on(logins.src[at]).length === 0) return;
    const blind = beliefs.kindOf(logins.user[at]) === 'service' ? TACTICS.blind.service : TACTICS.blind.thief;
    this.#theft = (1 - TACTICS.keepsAccount) * this.#chanceOfLoot(at) * this.#choice(blind) * lone;
    if (!isAtDesk) this.#addStartsAsThief(at);
    this.#addNextSteps(at, FAINT * usualRate);
    if (logins.actor[at] !== NOBODY) this.#addHandover(at, usualRate);
  }

  #worksHere(at: number): boolean {
    const { habits, edge } = this.#today;
    const { departures, arrivals, days } = habits.seats.columns;
    const seat = habits.edges.columns.from[edge[at]];
    return days[seat] > REGULAR && departures[seat] > 3 * arrivals[seat];
  }

  #addStartAsVictim(at: number, lone: number): void {
    const { logins, habits, census, beliefs, edge } = this.#today;
    const { accounts, totals } = census;
    const { departures, onward } = habits.seats.columns;
    const account = logins.user[at];
    const src = logins.src[at];
    const seat = habits.edges.columns.from[edge[at]];
    const ownLogins = Math.max(1, accounts.departures[account] - accounts.onward[account]);
    const atHome = Math.min(1, Math.max(0, departures[seat] - onward[seat]) / ownLogins);
    const exposure =
      TACTICS.exposure[beliefs.kindOf(account) ?? 'person'] * (beliefs.roleOf(src) === 'server' ? 0.2 : 1);
    this.asVictim.add(
      (TACTICS.starts.asVictim / totals.accounts) * exposure * atHome * this.#choice(TACTICS.blind.first) * lone,
    );
  }

  #addStartsAsThief(at: number): void {
    const { logins, habits, census, beliefs, edge } = this.#today;
    const { totals } = census;
    const account = logins.user[at];
    const src = logins.src[at];
    const isNewSeat = habits.seats.columns.departures[habits.edges.columns.from[edge[at]]] === 0;
    const owner = beliefs.ownerOf(src);
    const person = beliefs.personOf[account];
    if (person === owner || person === beliefs.listedOwnerOf(src)) return;
    this.asThief.add((TACTICS.starts.asThief / totals.sources) * this.#theft * this.#gain(owner, logins.dst[at]));
    if (isNewSeat && owner === NOBODY && this.#departures.isYoung(src)) {
      const choice = this.#choice(TACTICS.blind.ownMachine) / totals.accounts;
      this.asThief.add((TACTICS.starts.onOwnMachine / this.#departures.youngHosts) * choice);
    }
    this.#addReturns(at, isNewSeat);
  }

  /** An intruder who was all but caught comes back: on the same edge, to the same host, or with the same account. */
  #addReturns(at: number, isNewSeat: boolean): void {
    const { logins, census, habits, edge } = this.#today;
    const { returns } = TACTICS;
    const [account, src] = [logins.user[at], logins.src[at]];
    if (habits.edges.columns.logins[edge[at]] > 0) return;
    const repeated = this.#open.onEdge(account, src, logins.dst[at]);
    if (repeated && (repeated.weight >= SURE || this.#isAbout(repeated.victim, at))) {
      const { victim, alertId } = repeated;
      this.asThief.add(returns.onEdge, this.#leadOf(victim, at), footholdOf(victim, alertId));
    }
    if (!isNewSeat) return;
    const [base, stolen] = [this.#open.basedOn(src), this.#open.holding(account)];
    if (base) {
      const choice = this.#choice(TACTICS.blind.brought) / census.totals.accounts;
      this.asThief.add(returns.toHost * choice, undefined, footholdOf(base.victim, base.alertId));
    }
    if (stolen && this.brought) {
      const choice = this.#choice(TACTICS.blind.thief) / census.totals.sources;
      this.asThief.add(
        (returns.withAccount / (this.#open.stolenAccounts + 4) / (logins.day - stolen.day)) * choice,
        undefined,
        footholdOf(NOBODY, stolen.alertId),
      );
    }
  }

  #addNextSteps(at: number, faint: number): void {
    const { logins, census, beliefs } = this.#today;
    const { keepsAccount, blind } = TACTICS;
    const { personOf } = beliefs;
    const src = logins.src[at];
    const dst = logins.dst[at];
    const person = personOf[logins.user[at]];
    for (const lead of this.#leads.on(src)) {
      const ready = lead.chance * paceAfter(logins.timeMs[at] - lead.timeMs);
      if (ready < faint) continue;
      const { trail } = lead;
      const isSamePerson = personOf[trail.user] === person;
      // Nobody gains by going back, or by going to the same host again.
      if (trail.src === dst || (isSamePerson && trail.dst === dst)) continue;
      const { victim } = trail.foothold;
      if (person === victim) {
        const rate =
          ready *
          (trail.exploring
            ? TACTICS.keepsExploring * this.#choice(blind.explorer)
            : keepsAccount * this.#choice(blind.victim));
        if (trail.stolen) this.asThief.add(TACTICS.backToVictim * rate, lead);
        else this.asVictim.add(rate, lead);
        continue;
      }
      const hasOwnLoot = trail.brought && trail.src === src;
      let step = isSamePerson ? keepsAccount * this.#choice(hasOwnLoot ? blind.brought : blind.thief) : this.#theft;
      if (hasOwnLoot && this.brought)
        step += ((1 - keepsAccount) * this.#choice(blind.brought)) / census.totals.accounts;
      const news = trail.foothold.alertId === undefined ? 1 : TACTICS.reported;
      this.asThief.add(news * ready * step * this.#gain(victim, dst), lead);
    }
  }

  /** The log names who supplied the credentials, so the only question is whether that is usual. */
  #addHandover(at: number, usualRate: number): void {
    const { logins, habits, beliefs } = this.#today;
    const [actor, account] = [logins.actor[at], logins.user[at]];
    const victim = beliefs.personOf[actor];
    if (victim === beliefs.personOf[account]) return;
    if (habits.handovers.find(actor, account) >= 0) {
      this.asThief.rate *= TACTICS.usualHandover;
      return;
    }
    const odds = (TACTICS.handoversPerDay / habits.firstsPerDay('handovers')) * this.#gain(victim, logins.dst[at]);
    this.asThief.add(Math.max(odds * usualRate, 2 * this.asThief.rate), this.#leadOf(victim, at), footholdOf(victim));
  }

  /** The person's arrival at the login's source, if it is among the leads there. */
  #leadOf(person: Id, at: number): Lead | undefined {
    const { timeMs, src } = this.#today.logins;
    const isTheirs = ({ trail }: Lead): boolean =>
      trail.foothold.victim === person && trail.dst === src[at] && timeMs[at] - trail.timeMs < RECENT_MS;
    return this.#leads.on(src[at]).find(isTheirs);
  }

  /** That the same person is on the source when an odd login happens again is no coincidence. */
  #isAbout(victim: Id, at: number): boolean {
    const { logins, beliefs } = this.#today;
    if (victim === NOBODY || victim === beliefs.personOf[logins.user[at]]) return false;
    return victim === beliefs.ownerOf(logins.src[at]) || this.#leadOf(victim, at) !== undefined;
  }

  /** The chance that a thief on the source picks this account, weighted by what it would gain. */
  #chanceOfLoot(at: number): number {
    const { logins, habits, census, beliefs, edge } = this.#today;
    const { loot, wants } = TACTICS;
    const account = logins.user[at];
    const src = logins.src[at];
    const seat = habits.edges.columns.from[edge[at]];
    const awayMs = logins.timeMs[at] - Math.max(this.#departures.arrivedMs[seat], this.#departures.leftMs[seat]);
    const worth = worthOf(census.accounts.hosts[account]);
    this.brought = awayMs > CACHED_MS;
    let chance = loot.brought / census.totals.accounts;
    if (!this.brought) chance += (loot.cached * worth) / (census.hosts.cached[src] + worth);
    if (awayMs <= SESSION_MS) chance += (loot.inSession * worth) / (census.hosts.sessions[src] + worth);
    if (beliefs.roleOf(src) === 'client') chance *= 0.4;
    if (beliefs.isListedBastion(src)) chance *= loot.onBastion;
    if (beliefs.isCritical(logins.dst[at])) chance *= wants.criticalHost;
    return chance * wants[beliefs.kindOf(account) ?? 'person'];
  }

  #familiarChoice(at: number): number {
    const { logins, habits, census, edge } = this.#today;
    const { knownHost, knownEdge, knownRoute } = TACTICS.familiar;
    const edges = habits.edges.columns;
    const row = edge[at];
    const hosts = census.accounts.hosts[logins.user[at]];
    const isKnownHost = habits.seats.columns.arrivals[edges.to[row]] > 0;
    let chance = isKnownHost ? knownHost / hosts : 0;
    if (edges.logins[row] > 0) chance += knownEdge / census.seats.edges[edges.from[row]];
    if (habits.routes.columns.logins[edges.route[row]] > 0) {
      chance += (knownRoute * (isKnownHost ? 1 : 0.2)) / Math.min(census.hosts.routes[logins.src[at]], hosts + 1);
    }
    return chance;
  }

  #choice(blindShare: number): number {
    return blindShare * this.#blind + (1 - blindShare) * this.#familiar;
  }

  /** A stolen account is for going where the victim could not. */
  #gain(victim: Id, dst: Id): number {
    if (victim === NOBODY) return 1;
    return knowsHost(this.#today, victim, dst) ? TACTICS.wants.victimsOwnHost : TACTICS.wants.newHost;
  }

  /** When people come back from a pause they go on working. A login with none before or after it is less like them. */
  #loneliness(at: number): number {
    if (this.#departures.idleMs < HOUR_MS * 0.5) return 1;
    const hours = this.#hoursToNext[at];
    return (hours < 1 / 3 ? 0.4 : hours < 1 ? 0.8 : hours < 2 ? 1.5 : 2.5) ** 1.5;
  }
}

/** The wait until the same account's next login. Past midnight it is unknown, and taken to be half an hour. */
function hoursToNextLogin({ logins, census, echo }: Today): Float32Array {
  const { timeMs, user, day } = logins;
  const nextMs = new Float64Array(census.accounts.hosts.length).fill((day + 1) * DAY_MS + HOUR_MS / 2);
  const hours = new Float32Array(timeMs.length);
  for (let at = timeMs.length - 1; at >= 0; at--) {
    if (echo[at]) continue;
    hours[at] = (nextMs[user[at]] - timeMs[at]) / HOUR_MS;
    nextMs[user[at]] = timeMs[at];
  }
  return hours;
}
