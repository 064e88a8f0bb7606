import { mean } from '../../numbers/lists.ts';
import type { Random } from '../../numbers/random.ts';
import type { DefenceSettings } from '../settings.ts';
import { type Incident, MOVES, STAGES, sizeUp, TYPES } from './incident.ts';
import type { Network } from './network.ts';
import { noOdds, type Odds, oddsOf } from './odds.ts';
import { breakIn, strike } from './simulated-attack.ts';
import { type Stakes, stakesOf } from './stakes.ts';

/** What simulated attacks showed of one stage. */
export interface Rehearsed {
  /** How many turns were played from it. Each tried every move against every action. */
  turns: number;
  /** Those of the typical incident. */
  stakes: Stakes;
  /** For each (move, action) cell. */
  odds: Odds[];
}

const ATTACKS = 70;
const TURNS = 3;
const REAL_MOVES = MOVES.filter((move) => move !== 'wait');

/** Plays attacks out on a company's own login graph, and sums up each stage. */
export function rehearse(network: Network, settings: DefenceSettings, random: Random): Rehearsed[] {
  const attacks = network.edgeCount > 0 ? ATTACKS : 0;
  const turns = Array.from({ length: attacks }, () => playOut(network, random)).flat();
  // A real alert can be at a stage that no simulated attack reached. A hop between unknown hosts stands in for it.
  const bare = sizeUp(network, [{ user: '', src: '', dst: '' }]);
  return STAGES.map((stage) => {
    const played = turns.filter((incident) => incident.stage === stage);
    const some = played.length > 0 ? played : [{ ...bare, stage }];
    const stakes = typicalStakes(some.map((incident) => stakesOf(incident, settings)));
    return { turns: played.length, stakes, odds: meanOdds(some) };
  });
}

/** Where one unhindered attack stands at each turn. */
function playOut(network: Network, random: Random): Incident[] {
  const type = random.pick(TYPES);
  const hops = [breakIn(network, random)];
  const turns = [sizeUp(network, hops)];
  while (turns.length < TURNS) {
    hops.push(...strike(network, turns[turns.length - 1], type, random.pick(REAL_MOVES), random));
    turns.push(sizeUp(network, hops));
  }
  return turns;
}

function meanOdds(turns: readonly Incident[]): Odds[] {
  const odds = noOdds();
  for (const incident of turns) {
    oddsOf(incident).forEach(({ moved, stalled, contained }, cell) => {
      for (let next = 0; next < moved.length; next++) odds[cell].moved[next] += moved[next] / turns.length;
      odds[cell].stalled += stalled / turns.length;
      odds[cell].contained += contained / turns.length;
    });
  }
  return odds;
}

/** Costs take the median, since the few actions that would halt half the company are the ones that nobody takes. */
function typicalStakes(all: readonly Stakes[]): Stakes {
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
