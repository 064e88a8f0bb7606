import type { Game } from '../../shared/defence/game/game.ts';
import { solveGame } from '../../shared/defence/game/solve-game.ts';
import type { LearnerName, Opponent } from '../../shared/defence/learning/choices.ts';
import { startLearner } from '../../shared/defence/learning/learn-game.ts';
import { Match } from '../../shared/defence/learning/match.ts';
import { Random } from '../../shared/numbers/random.ts';

/** Seeded matches that are played side by side, so that their median error can be read at any point. */
export function cohort(game: Game, name: LearnerName, opponent: Opponent, seeds = 50) {
  const learners = Array.from({ length: seeds }, () => startLearner(name, game));
  const matches = learners.map((learner, seed) => new Match(learner, opponent, new Random(seed + 1)));

  /** Plays on, and gives the median of the largest gap, over states, in the chance of the defender's first action. */
  function errorAfter(plays: number, world = game) {
    for (const match of matches) for (let play = 0; play < plays; play++) match.play(world);
    const { equilibria } = solveGame(world);
    const errors = learners
      .map((learner) =>
        Math.max(...equilibria.map(({ defender }, at) => Math.abs(learner.defence(at)[0] - defender[0]))),
      )
      .sort((a, b) => a - b);
    return (errors[(seeds - 1) >> 1] + errors[seeds >> 1]) / 2;
  }

  /** To the next ten. Infinite if 5,000 are not enough. */
  function playsToReach(error: number, world = game) {
    for (let plays = 10; plays <= 5000; plays += 10) if (errorAfter(10, world) < error) return plays;
    return Number.POSITIVE_INFINITY;
  }

  return { errorAfter, playsToReach };
}
