/** The first is the default, as it learns faster. Kept apart so that `--help` need not load the solver. */
export const LEARNERS = ['planner', 'q-update'] as const;

/** A rational attacker plays the equilibrium of the learner's tables, and explores as the defender does. */
export const OPPONENTS = ['rational', 'random'] as const;

export type LearnerName = (typeof LEARNERS)[number];
export type Opponent = (typeof OPPONENTS)[number];
