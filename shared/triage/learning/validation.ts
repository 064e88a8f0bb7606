import { sum } from '../../numbers/lists.ts';

/** A judged alert, as a model that was not shown its verdict would have treated it. */
export interface HeldOut {
  threat: boolean;
  opinion: number;
  dropped: boolean;
}

export interface Validation {
  isGain: boolean;
  summary: string;
}

/** How often the opinion alone must put a threat above a harmless alert. Chance gives a half. */
const LEAST_SKILL = 2 / 3;
const LEAST_SHARE_SPARED = 0.15;
/** How many times likelier a harmless alert must be to be dropped than a threat. */
const LEAST_RATIO = 2;

export function validate(cases: readonly HeldOut[]): Validation {
  const [threats, harmless] = [true, false].map((side) => cases.filter(({ threat }) => threat === side));
  const [lost, spared] = [threats, harmless].map((side) => side.filter(({ dropped }) => dropped).length);
  const wins = threats.flatMap((threat) =>
    harmless.map(({ opinion }) => (Math.sign(threat.opinion - opinion) + 1) / 2),
  );
  const skill = sum(wins) / wins.length;
  const leastSpared = Math.max(LEAST_SHARE_SPARED, (LEAST_RATIO * lost) / threats.length);
  return {
    isGain: skill >= LEAST_SKILL && spared / harmless.length >= leastSpared,
    summary:
      `on verdicts that it had not seen, it ranked ${Math.round(100 * skill)}% of pairs rightly, ` +
      `and dropped ${spared} of ${harmless.length} harmless alerts and ${lost} of ${threats.length} threats`,
  };
}
