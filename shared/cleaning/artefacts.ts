import type { Inventory } from '../inventory/inventory.ts';
import type { Sql } from '../sql/sql.ts';

/**
 * Makes the view `cleaned`: the table `resolved`, with a reason in `dropped` for each login that, going by the
 * inventory, gives no access to data or commands.
 */
export async function markArtefacts(sql: Sql, { hosts, accounts }: Inventory): Promise<void> {
  const special = hosts.filter(({ role }) =>
    ['infrastructure', 'domain-controller', 'provisioning'].includes(role ?? ''),
  );
  const admins = accounts.filter(({ kind }) => kind === 'admin');
  await sql.load('special_hosts', { host: 'VARCHAR', role: 'VARCHAR' }, special);
  await sql.load('admins', { account: 'VARCHAR' }, admins);
  await sql.run(`
    CREATE OR REPLACE VIEW cleaned AS
    SELECT resolved.* REPLACE (coalesce(dropped, CASE
      WHEN role = 'infrastructure' THEN 'login to a print, update or logging server'
      WHEN role = 'domain-controller' AND account IS NULL THEN 'ticket request to a domain controller'
      WHEN role = 'provisioning' AND account IS NOT NULL THEN 'administrator provisioning a machine'
    END) AS dropped)
    FROM resolved LEFT JOIN special_hosts ON host = dst LEFT JOIN admins ON account = "user"`);
}
