import type { Alert } from '../alerts/alert.ts';
import { formatDay } from '../time/days.ts';
import { onShelf } from '../triage/shelves.ts';
import { withWarehouse } from './existing-store.ts';
import { readReviewed, shelvedDays } from './triage/reviewed-alerts.ts';

/** Days as YYYY-MM-DD. Both ends are included. */
export interface DayRange {
  from?: string;
  to?: string;
}

/** The alerts in a store, by day and then worst first, as `hoptrace alerts` lists them. */
export function readAlerts(store: string, { from, to }: DayRange = {}): Promise<Alert[]> {
  return withWarehouse(store, async (warehouse) => {
    const days = (await shelvedDays(warehouse)).filter((day) => {
      const date = formatDay(day);
      return (from ?? date) <= date && date <= (to ?? date);
    });
    return onShelf(await readReviewed(warehouse, days), 'alerts');
  });
}
