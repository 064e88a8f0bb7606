import type { Game } from '../../shared/defence/game/game.ts';
import type { StageGame } from '../../shared/defence/game/stage-game.ts';
import type { Random } from '../../shared/numbers/random.ts';

/** `stage([0.5, '2 1; 1 1', '0 1; 1 0'], ...)`: each type's prior, attacker's payoffs and defender's payoffs. */
export function stage(...types: [prior: number, attacker: string, defender: string][]): StageGame {
  const matrix = (text: string) => text.split(';').map((row) => row.trim().split(' ').map(Number));
  const first = matrix(types[0][1]);
  return {
    prior: types.map(([prior]) => prior),
    moves: first.length,
    actions: first[0].length,
    attacker: types.flatMap(([, attacker]) => matrix(attacker).flat()),
    defender: types.flatMap(([, , defender]) => matrix(defender).flat()),
  };
}

export const surely = (...states: number[]) => states.map((state) => [{ state, chance: 1 }]);

/** Zinkevich, Greenwald and Littman's game, whose one stationary equilibrium value iteration never reaches. */
export const G7: Game = {
  discount: 0.75,
  rewards: [stage([1, '1; 0', '0; 3']), stage([1, '3 0', '1 0'])],
  transitions: [surely(0, 1), surely(1, 0)],
};

/** Up to 3 types and `size` choices a side. Two in three have whole payoffs from a tiny range, and so many ties. */
export function randomStage(random: Random, size: number, whole = random.chance(2 / 3)): StageGame {
  const [types, moves, actions] = [3, size, size].map((limit) => 1 + random.below(limit));
  const levels = random.pick([2, 3, 10]);
  const payoffs = () =>
    Array.from({ length: types * moves * actions }, () => (whole ? random.below(levels) : random.between(-100, 100)));
  const weights = Array.from({ length: types }, (_, type) => random.below(4) + Number(type === 0));
  const total = weights.reduce((a, b) => a + b);
  return { prior: weights.map((weight) => weight / total), moves, actions, attacker: payoffs(), defender: payoffs() };
}

/** Written apart from the solver's own check. */
export function regretOf(game: StageGame, { attacker, defender }: { attacker: number[][]; defender: number[] }) {
  const at = (type: number, move: number, action: number) => (type * game.moves + move) * game.actions + action;
  const dot = (mix: number[], valueAt: (index: number) => number) =>
    mix.reduce((total, chance, index) => total + chance * valueAt(index), 0);
  const gain = (mix: number[], valueAt: (index: number) => number) =>
    mix.some((chance) => !(chance >= 0)) || Math.abs(dot(mix, () => 1) - 1) > 1e-12
      ? Number.POSITIVE_INFINITY
      : Math.max(...mix.map((_, index) => valueAt(index))) - dot(mix, valueAt);
  return Math.max(
    ...attacker.map((mix, type) => gain(mix, (move) => dot(defender, (to) => game.attacker[at(type, move, to)]))),
    gain(defender, (to) =>
      dot([...game.prior], (type) => dot(attacker[type], (move) => game.defender[at(type, move, to)])),
    ),
  );
}
