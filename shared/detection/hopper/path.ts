import type { Id, Step } from '../../paths/login.ts';

/** A chain of logins on which the account changes. Chains on which it does not are BENIGN, and are never built. */
export interface Path {
  steps: Step[];
  /** Who started it. */
  person: Id;
  /** The index of the step at which the account changes. */
  changepoint: number;
  /** CLEAR: nothing else explains the change. UNCLEAR: the account's owner was on that host too. */
  clear: boolean;
  /** How many paths could have led to the last step. The certainty of each is one over this. */
  alternatives: number;
}

/** The longest that a session lasts, and so the longest gap between a login and its cause. */
export const SESSION_MS = 24 * 60 * 60 * 1000;

export function lastStep({ steps }: Path): Step {
  return steps[steps.length - 1];
}

export function edgeKey({ user, src, dst }: Step): string {
  return `${user} ${src} ${dst}`;
}
