import type { Random } from '../../numbers/random.ts';
import type { AttackerType, Incident, Move } from './incident.ts';
import type { Edge } from './login-graph.ts';
import type { Network } from './network.ts';
import { hostsTaken } from './stakes.ts';

/** The first hop of an attack: from a host that some account is used on, to anywhere that the account goes. */
export function breakIn(network: Network, random: Random): Edge {
  const { user, src, dst } = anyEdge(network, random);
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
  if (open.length === 0) open.push(anyEdge(network, random).dst);
  const src = move === 'branch' ? lastHop.src : lastHop.dst;
  return Array.from({ length: hostsTaken(type, open.length) }, () => ({
    user: account,
    src,
    dst: open.splice(random.below(open.length), 1)[0],
  }));
}

function anyEdge(network: Network, random: Random): Edge {
  return network.edge(random.below(network.edgeCount));
}
