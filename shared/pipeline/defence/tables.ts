import { qTableRowSchema } from '../../defence/incident/q-table.ts';
import { RecordTable } from '../../store/record-table.ts';

/** Written for each day on which they change. Those in force on a day are the newest up to it. */
export const qTablesTable = new RecordTable('q_tables', qTableRowSchema);
