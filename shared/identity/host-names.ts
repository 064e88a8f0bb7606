import { groupBy } from '../numbers/lists.ts';
import { canonicalAddress, isLoopback, isUnspecified } from './addresses.ts';
import type { IdentitySettings } from './settings.ts';
import { byAlias, tidy } from './tidy.ts';

/** What a log's text for a host turned out to be. It has no part at all if it was a placeholder. */
export interface Endpoint {
  name?: string;
  address?: string;
  loopback?: boolean;
}

const NETBIOS_LENGTH = 15;
const PLACEHOLDERS = new Set(['', '-', '?', 'local', 'unknown', '(empty)', 'null', 'n/a']);

/**
 * Gives each host one name. A spelling can depend on the others in use: `web.prod.example` is not shortened if there
 * is also a `web.test.example`, and a name that NetBIOS cut short is completed if only one host fits.
 */
export class HostNames {
  readonly #suffixes: string[] | undefined;
  readonly #aliases: Map<string, string>;
  readonly #listed: Map<string, string[]>;

  /** `listed` are the inventory's hosts, which are always in use. */
  constructor({ dnsSuffixes, hostAliases }: IdentitySettings, listed: readonly string[]) {
    this.#suffixes = dnsSuffixes;
    this.#aliases = byAlias(hostAliases);
    this.#listed = groupBy(listed, stemOf);
  }

  /** Sorts spellings into families. Only a spelling's own family can affect it. */
  static families(spellings: Iterable<string>): string[][] {
    return [...groupBy(spellings, (logged) => canonicalAddress(logged) ?? stemOf(logged)).values()];
  }

  /** `family` holds the related spellings that are in use. */
  read(logged: string, family: readonly string[]): Endpoint {
    const name = bare(logged);
    const address = canonicalAddress(name);
    if (address) return isLoopback(address) ? { loopback: true } : isUnspecified(address) ? {} : { address };
    if (PLACEHOLDERS.has(name)) return {};
    // As a destination, this is a host that was never given a name.
    if (name === 'localhost') return { name, loopback: true };
    const others = [...family, ...(this.#listed.get(stemOf(name)) ?? [])].map(bare);
    const short = this.#shorten(this.#complete(logged, others), others);
    return { name: this.#aliases.get(name) ?? this.#aliases.get(short) ?? short };
  }

  #complete(logged: string, others: string[]): string {
    const name = bare(logged);
    // NetBIOS names are logged in capitals.
    if (name.length !== NETBIOS_LENGTH || name.includes('.') || logged !== logged.toUpperCase()) return name;
    const longer = others.filter((other) => firstLabel(other).length > NETBIOS_LENGTH);
    return new Set(longer.map(firstLabel)).size === 1 ? firstLabel(longer[0]) : name;
  }

  #shorten(name: string, others: string[]): string {
    const label = firstLabel(name);
    if (this.#suffixes) return this.#suffixes.includes(name.slice(label.length + 1)) ? label : name;
    const hasNamesake = others.some((other) => other !== name && other.startsWith(`${label}.`));
    // Something like 5.x.x.1 is a masked address, not a host called 5.
    return hasNamesake || /^\d*$/.test(label) ? name : label;
  }
}

function bare(logged: string): string {
  return tidy(logged).replace(/^\\\\|\.$/g, '');
}

function firstLabel(name: string): string {
  return name.split('.', 1)[0];
}

function stemOf(logged: string): string {
  return firstLabel(bare(logged)).slice(0, NETBIOS_LENGTH);
}
