import type { Cause } from '../../paths/inbound-logins.ts';
import type { DayLogins, Id, Step } from '../../paths/login.ts';
import { TupleIndex } from '../../paths/tuple-index.ts';
import type { Causality } from './causality.ts';
import type { History } from './history.ts';
import { lastStep, type Path } from './path.ts';
import type { Roster } from './roster.ts';
import type { Features, Scorer, UnclearTally } from './scoring.ts';
import { Suspects } from './suspects.ts';
import type { Watchlist } from './watchlist.ts';

export interface JudgeParts {
  roster: Roster;
  history: History;
  causality: Causality;
  watchlist: Watchlist;
  scorer: Scorer;
  unclear: UnclearTally;
}

/** What has been done for one edge today. A path counts once a day, however often its logins repeat. */
interface DailyEdge {
  novel: boolean;
  /** The causes and watched paths up to these marks have been weighed. -1 before the edge's first login. */
  arrival: number;
  watchPosition: number;
}

/** Takes one day's logins in order, infers the paths that end in each, and decides which of them alert. */
export class DayJudge {
  readonly suspects = new Suspects();
  /** Hosts at which a path went unwatched because the watchlist was full. */
  readonly fullHosts = new Set<Id>();
  readonly #parts: JudgeParts;
  readonly #edgeIndex = new TupleIndex();
  readonly #edges: DailyEdge[] = [];
  #condemned = false;

  constructor(parts: JudgeParts) {
    this.#parts = parts;
  }

  judge({ timeMs, user, src, dst, condemned }: DayLogins): void {
    for (let at = 0; at < timeMs.length; at++) {
      this.#condemned = condemned[at] === 1;
      this.#judgeLogin({ timeMs: timeMs[at], user: user[at], src: src[at], dst: dst[at] });
    }
  }

  #judgeLogin(step: Step): void {
    const { roster, history, causality, watchlist } = this.#parts;
    const { user, src, dst } = step;
    const index = this.#edgeIndex.add(user, src, dst);
    if (index === this.#edges.length) {
      this.#edges.push({ novel: history.daysSeen(step) === 0, arrival: -1, watchPosition: -1 });
      if (!this.#condemned) history.record(user, src, dst, roster.personOf(user));
    }
    if (!this.#condemned) roster.record(user, src);
    // Benign: a service account that the inventory lists is never a switch, nor the cause of one.
    if (roster.isService(user)) {
      if (!this.#condemned) history.serviceLogins.record(user, src, dst);
      return;
    }
    const edge = this.#edges[index];
    if (edge.arrival < causality.lastArrival(src) || edge.watchPosition < watchlist.lastPosition(src)) {
      this.#inferPaths(step, edge);
    }
    const suspect = this.suspects.ledTo(step);
    if (suspect && history.access.count(suspect.path.person, dst) === 0) this.suspects.attach(suspect, step);
    causality.record(step, edge.novel);
  }

  #inferPaths(step: Step, edge: DailyEdge): void {
    const { history, causality, watchlist } = this.#parts;
    const first = edge.arrival < 0;
    const causes = causality.causesOf(step, first);
    const watched = watchlist.continuedBy(step, edge.watchPosition);
    if (causes) {
      this.#weighCauses(step, causes, edge.arrival);
    } else {
      this.#join(step.src, step.dst);
      const path = first ? causality.fromClient(step) : undefined;
      // Benign: a machine or an account in its first week is still being set up.
      if (path && !history.isNewcomer(step)) this.#weigh(path);
    }
    for (const path of watched) {
      this.#join(path.steps[0].src, step.dst);
      this.#weigh({ ...path, steps: [...path.steps, step], alternatives: causes?.length || 1 });
    }
    edge.arrival = causality.lastArrival(step.src);
    edge.watchPosition = watchlist.lastPosition(step.src);
  }

  #weighCauses(step: Step, causes: readonly Cause[], weighedUpTo: number): void {
    const { roster, causality } = this.#parts;
    const clear = causality.isClearSwitch(step);
    const accountHolder = roster.personOf(step.user);
    for (const { timeMs, user, src, dst, arrival } of causes) {
      if (arrival <= weighedUpTo) continue;
      this.#join(src, step.dst);
      const person = roster.personOf(user);
      // Benign: the same person at both ends.
      if (person === accountHolder) continue;
      const steps = [{ timeMs, user, src, dst }, step];
      this.#weigh({ steps, person, changepoint: 1, clear, alternatives: causes.length });
    }
  }

  /** A CLEAR path alerts if it reaches a host new to its person; an UNCLEAR one must also score above the budget's line. */
  #weigh(path: Path): void {
    const { history, watchlist, scorer, unclear } = this.#parts;
    const { dst } = lastStep(path);
    const newAccess = history.access.count(path.person, dst) === 0;
    const features = this.#featuresOf(path);
    if (!path.clear && !this.#condemned) unclear.add(features, 1 / path.alternatives, newAccess);
    const score = path.clear ? 1 : scorer.score(features[0], features[1], features[2]);
    if (newAccess && (path.clear || (score > 0 && score >= scorer.threshold)))
      this.suspects.raise(path, score, features);
    else if (!watchlist.add(path)) this.fullHosts.add(dst);
  }

  #featuresOf(path: Path): Features {
    const { history } = this.#parts;
    const { steps, changepoint } = path;
    let before = changepoint === 0 ? 0 : Number.POSITIVE_INFINITY;
    let after = Number.POSITIVE_INFINITY;
    for (let at = 0; at < steps.length; at++) {
      if (at < changepoint) before = Math.min(before, history.daysSeen(steps[at]));
      else after = Math.min(after, history.daysSeen(steps[at]));
    }
    return [before, after, history.endpoints.count(steps[0].src, lastStep(path).dst)];
  }

  #join(firstSource: Id, lastDestination: Id): void {
    if (!this.#condemned) this.#parts.history.endpoints.record(firstSource, lastDestination);
  }
}
