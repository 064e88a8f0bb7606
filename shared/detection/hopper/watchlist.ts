import type { Id, Step } from '../../paths/login.ts';
import { lastStep, type Path, SESSION_MS } from './path.ts';

export const PATHS_PER_HOST = 200;
const MAX_HOPS = 8;

interface Watched {
  path: Path;
  /** Rises with each path added at a host, so that a repeated login can skip the paths that it already extended. */
  position: number;
}

interface HostWatch {
  size: number;
  lastPosition: number;
  /** By the account of the path's last login. */
  byAccount: Map<Id, Watched[]>;
}

/** Paths that changed account but reached nothing new yet. A later hop under the same account may. */
export class Watchlist {
  readonly #hosts = new Map<Id, HostWatch>();

  constructor(paths: readonly Path[] = []) {
    for (const path of paths) this.add(path);
  }

  /** False if the path's last host has no room. A path replaces an older one over the same edges. */
  add(path: Path): boolean {
    const { user, dst } = lastStep(path);
    let host = this.#hosts.get(dst);
    if (!host) {
      host = { size: 0, lastPosition: 0, byAccount: new Map() };
      this.#hosts.set(dst, host);
    }
    if (host.size >= PATHS_PER_HOST) return false;
    const watched = host.byAccount.get(user) ?? [];
    if (watched.length === 0) host.byAccount.set(user, watched);
    let at = 0;
    while (at < watched.length && !sameEdges(watched[at].path.steps, path.steps)) at++;
    if (at === watched.length) host.size++;
    watched[at] = { path, position: ++host.lastPosition };
    return true;
  }

  lastPosition(host: Id): number {
    return this.#hosts.get(host)?.lastPosition ?? 0;
  }

  /** The watched paths that `step` carries on, among those added after position `since`. */
  continuedBy(step: Step, since: number): Path[] {
    const paths: Path[] = [];
    for (const { path, position } of this.#hosts.get(step.src)?.byAccount.get(step.user) ?? []) {
      if (position <= since || step.timeMs - lastStep(path).timeMs > SESSION_MS) continue;
      if (path.steps.length < MAX_HOPS && path.steps.every(({ src }) => src !== step.dst)) paths.push(path);
    }
    return paths;
  }

  /** Drops the paths that no login at `timeMs` or later can carry on. */
  advanceTo(timeMs: number): void {
    for (const host of this.#hosts.values()) {
      for (const [account, watched] of host.byAccount) {
        const open = watched.filter(({ path }) => timeMs - lastStep(path).timeMs <= SESSION_MS);
        host.size -= watched.length - open.length;
        if (open.length > 0) host.byAccount.set(account, open);
        else host.byAccount.delete(account);
      }
    }
  }

  save(): Path[] {
    const lists = [...this.#hosts.values()].flatMap(({ byAccount }) => [...byAccount.values()]);
    return lists.flatMap((watched) => watched.map(({ path }) => path));
  }
}

function sameEdges(a: readonly Step[], b: readonly Step[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) {
    if (a[at].user !== b[at].user || a[at].src !== b[at].src || a[at].dst !== b[at].dst) return false;
  }
  return true;
}
