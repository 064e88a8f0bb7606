import { type Edge, Network } from '../../shared/defence/incident/network.ts';
import { simulateCompany } from '../../shared/simulation/company/index.ts';

/** The login graph of one week at a simulated company. */
export function companyNetwork(people: number, seed: number) {
  const company = simulateCompany({ people, days: 7, seed });
  const { hosts, accounts } = company.names;
  const edges = new Map<string, Edge>();
  for (const { user, src, dst } of company.days()) {
    user.forEach((id, at) => {
      const edge = { user: accounts.all[id], src: hosts.all[src[at]], dst: hosts.all[dst[at]] };
      edges.set(`${edge.user} ${edge.src} ${edge.dst}`, edge);
    });
  }
  return new Network([...edges.values()], company.inventory);
}
