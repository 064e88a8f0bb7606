import type { Id, Step } from '../../paths/login.ts';
import { edgeKey, lastStep, type Path, SESSION_MS } from './path.ts';

export const PATHS_PER_HOST = 200;
const MAX_HOPS = 8;

interface Watched {
  path: Path;
  /** Rises with each path added at a host, so that a repeated login can skip the paths that it already extended. */
  position: number;
}

/** Paths that changed account but reached nothing new yet. A later hop under the same account may. */
export class Watchlist {
  readonly #byHost = new Map<Id, Map<string, Watched>>();
  readonly #lastPosition = new Map<Id, number>();

  constructor(paths: readonly Path[] = []) {
    for (const path of paths) this.add(path);
  }

  hasRoomAt(host: Id): boolean {
    return (this.#byHost.get(host)?.size ?? 0) < PATHS_PER_HOST;
  }

  add(path: Path): void {
    const { dst } = lastStep(path);
    const watched = this.#byHost.get(dst) ?? new Map<string, Watched>();
    const position = this.lastPosition(dst) + 1;
    this.#byHost.set(dst, watched.set(path.steps.map(edgeKey).join(), { path, position }));
    this.#lastPosition.set(dst, position);
  }

  lastPosition(host: Id): number {
    return this.#lastPosition.get(host) ?? 0;
  }

  /** The watched paths that `step` carries on, among those added after position `since`. */
  continuedBy(step: Step, since: number): Path[] {
    const paths: Path[] = [];
    for (const { path, position } of this.#byHost.get(step.src)?.values() ?? []) {
      const last = lastStep(path);
      if (position <= since || last.user !== step.user || step.timeMs - last.timeMs > SESSION_MS) continue;
      if (path.steps.length < MAX_HOPS && path.steps.every(({ src }) => src !== step.dst)) paths.push(path);
    }
    return paths;
  }

  /** The paths that a login at `timeMs` or later could still carry on. */
  openAt(timeMs: number): Path[] {
    return [...this.#byHost.values()]
      .flatMap((watched) => [...watched.values()].map(({ path }) => path))
      .filter((path) => timeMs - lastStep(path).timeMs <= SESSION_MS);
  }
}
