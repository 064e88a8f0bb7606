const PER_DAY = 1 / 24;

/** All that is assumed about intruders. Normal life is learned from the logs; this cannot be, as logs have no labels. */
export const TACTICS = {
  /**
   * Intrusions an hour, by their first visible step. They do not grow with the company, and so neither does the number of
   * false alerts.
   */
  starts: { asVictim: 1 * PER_DAY, asThief: 0.15 * PER_DAY, onOwnMachine: 0.02 * PER_DAY },
  /** People are phished, at their desks. Administrators are warier, and services and servers read no mail. */
  exposure: { person: 1, admin: 0.5, service: 0.01, server: 0.2 },
  /** Steps an hour by an intruder who has been reported. */
  returns: { onEdge: 0.5 * PER_DAY, toHost: 0.5 * PER_DAY, withAccount: 0.3 * PER_DAY },
  /** The next step leaves from the host just reached, or from the same one again. */
  movesOn: 0.6,
  stays: 0.3,
  /** An intruder who has reached many hosts cannot be about to leave them all. */
  hostsAtOnce: 4,
  /** The analyst is on to a campaign that was reported, so a further step needs more evidence to be worth telling. */
  reported: 0.1,
  /** The weight of a next step under the same account, of another new host after one, and of a return to the victim's. */
  keepsAccount: 0.45,
  keepsExploring: 1.3,
  backToVictim: 0.09,
  /** The share of intrusions that end with no account stolen. */
  neverSteals: 0.01,
  /** Where a stolen account comes from. Clients hold few credentials, and bastions, which forward sessions, fewer. */
  loot: { inSession: 0.45, cached: 0.45, brought: 0.1, onClient: 0.4, onBastion: 0.1 },
  /** How much more or less than others a thief wants such an account or destination. */
  wants: { admin: 2, criticalHost: 4, newHost: 1.3, victimsOwnHost: 0.02, everybodysHost: 1 },
  /** The share of steps that go to any host at all, rather than one that the account is known to reach. */
  blind: { first: 0.1, victim: 0.4, thief: 0.15, service: 0.7, explorer: 0.85, brought: 0.7, ownMachine: 0.95 },
  /** The other steps keep to the account's hosts, to its own edges, or to routes that anybody takes. */
  familiar: { knownHost: 0.73, knownEdge: 0.12, knownRoute: 0.15 },
  /** Thefts a day in which the log names the actor, and how much a habit of the same handover clears one. */
  handoversPerDay: 0.3,
  usualHandover: 0.05,
} as const;
