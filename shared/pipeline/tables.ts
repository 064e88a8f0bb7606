import { alertSchema, retiredAlertSchema } from '../alerts/alert.ts';
import { findingSchema } from '../alerts/finding.ts';
import { DayTable } from '../store/day-table.ts';
import { RecordTable } from '../store/record-table.ts';

/** time, user, src, dst, actor, origin, row: each distinct remote login that survived cleaning. */
export const loginsTable = new DayTable('logins');

/** user, src, dst, logins: the daily login graph. */
export const edgesTable = new DayTable('edges');

/** user, host, at_console: who was at which host, by signs other than a remote login. */
export const presenceTable = new DayTable('presence');

/** The detector's own output, from which alerts can be published again without scoring again. */
export const findingsTable = new RecordTable('findings', findingSchema);

export const alertsTable = new RecordTable('alerts', alertSchema);

export const nearMissesTable = new RecordTable('near_misses', alertSchema);

export const retiredAlertsTable = new RecordTable('retired_alerts', retiredAlertSchema);
