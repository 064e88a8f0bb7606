import { sum } from '../../numbers/lists.ts';
import type { Random } from '../../numbers/random.ts';
import { ACTIONS } from '../actions.ts';
import type { DefenceSettings } from '../settings.ts';
import { type Incident, MOVES, STAGES, type Stage, sizeUp, TYPES } from './incident.ts';
import type { Network } from './network.ts';
import { breakIn, effectOf, strike } from './simulated-attack.ts';
import { type Stakes, stakesOf } from './stakes.ts';

/** What came of one move against one action. The parts add up to one. */
export interface Odds {
  /** The move got through, by the stage that it led to. */
  moved: number[];
  stalled: number;
  contained: number;
}

/** What simulated attacks showed of one stage. */
export interface Rehearsed {
  /** How many turns were played from it. Each tried every move against every action. */
  turns: number;
  /** Those of the typical incident. */
  stakes: Stakes;
  /** For each (move, action) cell. */
  odds: Odds[];
}

const ATTACKS = 100;
const TURNS = 3;
const REAL_MOVES = MOVES.filter((move) => move !== 'wait');

/** One simulated turn: where the incident stood, and the stage that each move would take it to. */
interface Turn {
  incident: Incident;
  leadsTo: Stage[];
}

/** Plays attacks out on a company's own login graph, and sums up each stage. */
export function rehearse(network: Network, settings: DefenceSettings, random: Random): Rehearsed[] {
  const attacks = network.edges.length > 0 ? ATTACKS : 0;
  const turns = Array.from({ length: attacks }, () => playOut(network, random)).flat();
  // A real alert can be at a stage that no simulated attack reached. A bare hop that gets no further stands in for it.
  const bare = sizeUp(network, [{ user: '', src: '', dst: '' }]);
  return STAGES.map((stage) => {
    const played = turns.filter(({ incident }) => incident.stage === stage);
    const some = played.length > 0 ? played : [{ incident: { ...bare, stage }, leadsTo: MOVES.map(() => stage) }];
    const stakes = typicalStakes(some.map(({ incident }) => stakesOf(incident, settings)));
    return { turns: played.length, stakes, odds: meanOdds(some) };
  });
}

function playOut(network: Network, random: Random): Turn[] {
  const type = random.pick(TYPES);
  const turns: Turn[] = [];
  let hops = [breakIn(network, random)];
  for (let incident = sizeUp(network, hops); turns.length < TURNS; ) {
    const paths = REAL_MOVES.map((move) => [...hops, ...strike(network, incident, type, move, random)]);
    const sequels = paths.map((path) => sizeUp(network, path));
    turns.push({ incident, leadsTo: [incident, ...sequels].map(({ stage }) => stage) });
    const taken = random.below(paths.length);
    [hops, incident] = [paths[taken], sequels[taken]];
  }
  return turns;
}

function meanOdds(turns: readonly Turn[]): Odds[] {
  return MOVES.flatMap((move, row) =>
    ACTIONS.map((action) => {
      const odds = { moved: STAGES.map(() => 0), stalled: 0, contained: 0 };
      for (const { incident, leadsTo } of turns) {
        const { succeeds, contained } = effectOf(incident, move, action);
        odds.moved[STAGES.indexOf(leadsTo[row])] += succeeds / turns.length;
        odds.stalled += (1 - succeeds - contained) / turns.length;
        odds.contained += contained / turns.length;
      }
      return odds;
    }),
  );
}

/** Costs take the median, since the few actions that would halt half the company are the ones that nobody takes. */
function typicalStakes(all: readonly Stakes[]): Stakes {
  const mean = (values: number[]): number => sum(values) / values.length;
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
  const each = (part: 'prior' | 'losses' | 'costs', typical: (values: number[]) => number): number[] =>
    all[0][part].map((_, at) => typical(all.map((stakes) => stakes[part][at])));
  return {
    prior: each('prior', mean),
    losses: each('losses', mean),
    drain: all[0].drain,
    costs: each('costs', median),
  };
}
