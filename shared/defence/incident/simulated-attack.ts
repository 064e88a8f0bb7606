import type { Random } from '../../numbers/random.ts';
import type { Action } from '../actions.ts';
import type { AttackerType, Incident, Move } from './incident.ts';
import type { Edge, Network } from './network.ts';
import { SPREAD_HOSTS } from './stakes.ts';

/** The chance that a move gets through, and that the attacker is thrown out. Otherwise nothing changes. */
export interface Effect {
  succeeds: number;
  contained: number;
}

// These are assumptions. Recorded responses correct them.
/** A ticket or a session outlives the reset of its account. */
const OUTLIVES_RESET = 0.15;
/** The attacker has its own way into the newest host by now. */
const DUG_IN = 0.3;
/** A move that fails gives the attacker away. */
const GIVEN_AWAY = 0.7;
/** The investigation ends the attack this turn, whatever is done. */
const FOUND_ANYWAY = 0.15;

/** What comes of a move against an action. */
export function effectOf({ bases }: Pick<Incident, 'bases'>, move: Move, action: Action): Effect {
  // Isolating the attacker's only base ends the attack there and then, unless it has dug in further on.
  const cutOff = action === 'isolate' && bases === 1;
  const atLarge = (1 - FOUND_ANYWAY) * (cutOff ? DUG_IN : 1);
  if (move === 'wait') return { succeeds: 0, contained: 1 - atLarge };
  const getsBy = cutOff ? Number(move !== 'branch') : chanceToGetBy(move, action, bases);
  return { succeeds: atLarge * getsBy, contained: 1 - atLarge + atLarge * (1 - getsBy) * GIVEN_AWAY };
}

function chanceToGetBy(move: Move, action: Action, bases: number): number {
  if (action === 'watch') return 1;
  if (action === 'reset') return move === 'switch' ? 1 : OUTLIVES_RESET;
  if (move !== 'branch') return DUG_IN;
  return action === 'block' ? 1 : 1 - 1 / bases;
}

/** The first hop of an attack: from a host that some account is used on, to anywhere that the account goes. */
export function breakIn(network: Network, random: Random): Edge {
  const { user, src, dst } = random.pick(network.edges);
  const open = [...network.account(user).hosts].filter((host) => host !== src);
  return { user, src, dst: random.pick(open) ?? dst };
}

/** The logins of a move that gets through. */
export function strike(network: Network, incident: Incident, type: AttackerType, move: Move, random: Random): Edge[] {
  const { lastHop, held } = incident;
  const { account } = move === 'switch' ? incident.switchedReach : incident.reach;
  const { hosts, critical } = network.account(account);
  const prizes = type === 'target' ? critical.filter((host) => !held.has(host)) : [];
  const open = prizes.length > 0 ? prizes : [...hosts].filter((host) => !held.has(host));
  if (open.length === 0) open.push(random.pick(network.edges).dst);
  const src = move === 'branch' ? lastHop.src : lastHop.dst;
  const count = Math.min(open.length, type === 'spread' ? SPREAD_HOSTS : 1);
  return Array.from({ length: count }, () => ({
    user: account,
    src,
    dst: open.splice(random.below(open.length), 1)[0],
  }));
}
