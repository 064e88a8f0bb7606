import type { Finding } from '../../alerts/finding.ts';
import { counted } from '../../text/phrases.ts';
import type { Day } from '../../time/days.ts';
import { type Campaign, merge } from './gather.ts';

/** With the usual budget, a campaign of this weight is worth an alert. It is what keeps quiet days quiet. */
const [USUAL_BUDGET, USUAL_LINE] = [5, -3];
/** Each recent intrusion makes another likelier, up to this many times. */
const MOST_VIGILANCE = 10;
/** A company with fewer accounts than this has fewer intrusions to expect, down to a point. */
const SMALL = { accounts: 350, least: 0.35 };
/** Better than even odds. */
const OVERWHELMING = 0;
const NEAR_MISSES = 12;
/** More overwhelming campaigns than this many days' budget are one event, whatever it is. */
const FLOOD = { budgets: 4, atLeast: 20 };

export interface Ruling {
  campaign: Campaign;
  standing: Finding['standing'];
}

export interface Allowance {
  budget: number;
  /** The least weight that is worth an alert. */
  line: number;
  day: Day;
}

/** An analyst with twice the time can look at what is half as likely. So can one whose company is under attack. */
export function lineFor(budget: number, accounts: number, recentIntrusions: number): number {
  const vigilance = Math.min(Math.max(1, recentIntrusions ** 2), MOST_VIGILANCE);
  const size = Math.min(1, Math.max(SMALL.least, accounts / SMALL.accounts));
  return Math.min(OVERWHELMING, USUAL_LINE - Math.log((size * vigilance * budget) / USUAL_BUDGET));
}

/** Decides which of a day's campaigns, given worst first, are alerts and which near misses. */
export function spendBudget(
  campaigns: Campaign[],
  { budget, line, day }: Allowance,
): { rulings: Ruling[]; remarks: string[] } {
  const remarks: string[] = [];
  const overwhelming = campaigns.filter(({ weight }) => weight >= OVERWHELMING);
  const others = campaigns.slice(overwhelming.length);
  // A budget of 2.5 gives two alerts on one day and three on the next.
  const allowed = Math.floor(budget * (day + 1)) - Math.floor(budget * day);
  const worthy = others.filter(({ weight }) => weight >= line).length;
  const raised = Math.min(worthy, allowed);
  if (overwhelming.length > Math.ceil(budget)) {
    remarks.push(
      `${counted(overwhelming.length, 'campaign')} had overwhelming evidence, against a budget of ${budget} a day.`,
    );
  }
  if (worthy > raised) {
    remarks.push(
      `The budget left no room for ${counted(worthy - raised, 'weaker campaign')}. See \`hoptrace alerts --near-misses\`.`,
    );
  }
  const most = Math.max(FLOOD.atLeast, Math.ceil(FLOOD.budgets * budget));
  if (overwhelming.length > most) {
    const flood = overwhelming.splice(most - 1);
    overwhelming.push(merge(flood));
    remarks.push(
      `The weakest ${flood.length} of them are in one alert. Check whether the network or the logging has changed.`,
    );
  }
  const ruled = (some: Campaign[], standing: Ruling['standing']): Ruling[] =>
    some.map((campaign) => ({ campaign, standing }));
  const rulings = [
    ...ruled(overwhelming, 'overwhelming'),
    ...ruled(others.slice(0, raised), 'alert'),
    ...ruled(others.slice(raised, raised + NEAR_MISSES), 'near-miss'),
  ];
  return { rulings, remarks };
}
