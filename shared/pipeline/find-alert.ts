import type { Alert, RetiredAlert } from '../alerts/alert.ts';
import { dayOfAlertId } from '../alerts/finding.ts';
import { UsageError, UserError } from '../errors.ts';
import type { Warehouse } from '../store/day-table.ts';
import { parseDay } from '../time/days.ts';
import { alertsTable, nearMissesTable, retiredAlertsTable } from './tables.ts';

/** The alert, near miss or retired alert with this id. */
export async function findAlert(warehouse: Warehouse, id: string): Promise<Alert | RetiredAlert> {
  const day = parseDay(dayOfAlertId(id) ?? '');
  if (Number.isNaN(day)) throw new UsageError(`${id} is not an alert's id. Ids look like 20260605-3fa9c1d27b.`);
  for (const table of [alertsTable, nearMissesTable, retiredAlertsTable]) {
    const found = (await table.read(warehouse, [day])).find((alert) => alert.id === id);
    if (found) return found;
  }
  throw new UserError(
    `${warehouse.store.address('')} has no alert ${id}. \`hoptrace alerts\` lists those that it has.`,
  );
}
