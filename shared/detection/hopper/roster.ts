import type { HostRole, Inventory } from '../../inventory/inventory.ts';
import { type Id, NOBODY } from '../../paths/login.ts';
import type { Names } from '../../paths/names.ts';
import { RecentLogins, type SavedRecentLogins } from '../../paths/recent-logins.ts';
import type { Day } from '../../time/days.ts';

/** The share of a host's outbound logins that makes an account its owner, where no inventory says. */
const OWNER_SHARE = 0.6;

/** The inventory by id. Hopper takes it on trust; without a list of hosts, it infers owners from the history. */
export class Roster {
  readonly #inventory: Inventory;
  readonly #names: Names;
  readonly #personOf = new Map<Id, Id>();
  readonly #services = new Set<Id>();
  readonly #roles = new Map<Id, HostRole | undefined>();
  readonly #owners = new Map<Id, Id>();
  readonly #deskLogins: RecentLogins | undefined;

  constructor(inventory: Inventory, names: Names, saved?: SavedRecentLogins) {
    this.#inventory = inventory;
    this.#names = names;
    for (const { account, kind, owner } of inventory.accounts) {
      const id = names.accounts.intern(account);
      if (kind === 'service') this.#services.add(id);
      if (owner) this.#personOf.set(id, names.accounts.intern(owner));
    }
    for (const { host, role, owner } of inventory.hosts) {
      const id = names.hosts.intern(host);
      this.#roles.set(id, role);
      if (owner) this.#owners.set(id, names.accounts.intern(owner));
    }
    this.#deskLogins = inventory.hosts.length === 0 ? new RecentLogins(saved) : undefined;
  }

  /** The person behind an account: its owner if it is a second account, else itself. */
  personOf(account: Id): Id {
    return this.#personOf.get(account) ?? account;
  }

  isService(account: Id): boolean {
    return this.#services.has(account);
  }

  roleOf(host: Id): HostRole | undefined {
    return this.#roles.get(host);
  }

  ownerOf(host: Id): Id {
    return this.#owners.get(host) ?? NOBODY;
  }

  startDay(day: Day): void {
    if (!this.#deskLogins) return;
    this.#deskLogins.startDay(day);
    const outbound = new Float64Array(this.#names.hosts.all.length);
    this.#deskLogins.forEach((logins, host) => {
      outbound[host] += logins;
    });
    this.#roles.clear();
    this.#owners.clear();
    this.#deskLogins.forEach((logins, host, account) => {
      if (logins < OWNER_SHARE * outbound[host]) return;
      this.#roles.set(host, 'client');
      this.#owners.set(host, account);
    });
  }

  record(user: Id, src: Id): void {
    this.#deskLogins?.record(src, user);
  }

  endDay(day: Day): void {
    this.#deskLogins?.endDay(day);
  }

  save(): SavedRecentLogins | undefined {
    return this.#deskLogins?.save();
  }

  inventory(): Inventory {
    if (!this.#deskLogins) return this.#inventory;
    const { hosts, accounts } = this.#names;
    const clients = [...this.#owners].sort(([a], [b]) => a - b);
    return {
      ...this.#inventory,
      hosts: clients.map(([id, owner]) => ({
        host: hosts.all[id],
        role: 'client',
        owner: accounts.all[owner],
        critical: false,
      })),
    };
  }
}
