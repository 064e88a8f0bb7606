import type { HostRole, Inventory } from '../inventory/inventory.ts';
import { literal } from '../sql/quote.ts';
import type { Sql } from '../sql/sql.ts';

/**
 * Makes the view `cleaned`: `resolved`, with a reason in `dropped` for each login that, going by the inventory, gives
 * no access to data or commands.
 */
export async function markArtefacts(sql: Sql, { hosts, accounts }: Inventory): Promise<void> {
  const isTo = (wanted: HostRole): string =>
    isAmong(
      'dst',
      hosts.flatMap(({ host, role }) => (role === wanted ? host : [])),
    );
  const isByAdmin = isAmong(
    '"user"',
    accounts.flatMap(({ account, kind }) => (kind === 'admin' ? account : [])),
  );
  await sql.run(`
    CREATE VIEW cleaned AS
    SELECT * REPLACE (coalesce(dropped, CASE
      WHEN ${isTo('infrastructure')} THEN 'login to a print, update or logging server'
      WHEN ${isTo('domain-controller')} AND NOT ${isByAdmin} THEN 'ticket request to a domain controller'
      WHEN ${isTo('provisioning')} AND ${isByAdmin} THEN 'administrator provisioning a machine'
    END) AS dropped)
    FROM resolved`);
}

function isAmong(column: string, names: string[]): string {
  return names.length > 0 ? `(${column} IN (${names.map(literal)}))` : 'false';
}
