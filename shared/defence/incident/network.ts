import type { Inventory } from '../../inventory/inventory.ts';
import { groupBy } from '../../numbers/lists.ts';

/** One account going from one host to another. */
export interface Edge {
  user: string;
  src: string;
  dst: string;
}

/** What the login graph shows of one account. */
interface AccountUse {
  /** The hosts that it logs in to, and the critical ones among them. */
  hosts: ReadonlySet<string>;
  critical: readonly string[];
  /** How many people a reset would disrupt. */
  people: number;
}

/** What the login graph shows of one host. */
interface HostUse {
  /** How many people use it, in all and by each source that they come from. */
  people: number;
  peopleFrom: ReadonlyMap<string, number>;
  /** The two accounts used there that reach furthest, of which at least one is not the attacker's present one. */
  prizes: readonly string[];
}

/** An account of unknown kind that is used from more hosts than this is taken for a service. */
const SERVICE_SOURCES = 10;

/** A company's recent login graph, as both sides of an incident would size it up. Each answer is worked out once. */
export class Network {
  readonly edges: readonly Edge[];
  readonly #byUser: Map<string, Edge[]>;
  readonly #bySrc: Map<string, Edge[]>;
  readonly #byDst: Map<string, Edge[]>;
  readonly #critical: ReadonlySet<string>;
  readonly #kinds: Map<string, string | undefined>;
  readonly #accounts = new Map<string, AccountUse>();
  readonly #hosts = new Map<string, HostUse>();

  /** `edges` are distinct, and in a fixed order. */
  constructor(edges: readonly Edge[], { hosts, accounts }: Inventory) {
    this.edges = edges;
    this.#byUser = groupBy(edges, ({ user }) => user);
    this.#bySrc = groupBy(edges, ({ src }) => src);
    this.#byDst = groupBy(edges, ({ dst }) => dst);
    const vital = hosts.filter(({ critical, role }) => critical || role === 'domain-controller');
    this.#critical = new Set(vital.map(({ host }) => host));
    this.#kinds = new Map(accounts.map(({ account, kind }) => [account, kind]));
  }

  isCritical(host: string): boolean {
    return this.#critical.has(host);
  }

  account(name: string): AccountUse {
    return remembered(this.#accounts, name, () => {
      const edges = this.#byUser.get(name) ?? [];
      const hosts = new Set(edges.map(({ dst }) => dst));
      const sources = new Set(edges.map(({ src }) => src)).size;
      const kind = this.#kinds.get(name);
      // A service breaks wherever it runs, and each of those hosts has someone who must mend it.
      const isService = kind ? kind === 'service' : sources > SERVICE_SOURCES;
      const critical = [...hosts].filter((host) => this.isCritical(host));
      return { hosts, critical, people: isService ? Math.max(1, sources) : 1 };
    });
  }

  host(name: string): HostUse {
    return remembered(this.#hosts, name, () => {
      const users = new Set(this.#bySrc.get(name)?.map(({ user }) => user));
      const peopleFrom = new Map<string, number>();
      for (const { user, src } of this.#byDst.get(name) ?? []) {
        users.add(user);
        peopleFrom.set(src, (peopleFrom.get(src) ?? 0) + 1);
      }
      const best = this.furthestReaching(users);
      const second = this.furthestReaching(users, best);
      return { people: users.size, peopleFrom, prizes: [best, second].filter((user) => user !== undefined) };
    });
  }

  /** The account that reaches the most critical hosts, and then the most hosts. */
  furthestReaching(accounts: Iterable<string>, except?: string): string | undefined {
    let best: string | undefined;
    let most = -1;
    for (const account of accounts) {
      const { critical, hosts } = this.account(account);
      const reach = critical.length * this.#byDst.size + hosts.size;
      if (account === except || reach <= most) continue;
      best = account;
      most = reach;
    }
    return best;
  }
}

function remembered<Value>(known: Map<string, Value>, name: string, work: () => Value): Value {
  let value = known.get(name);
  if (value === undefined) {
    value = work();
    known.set(name, value);
  }
  return value;
}
