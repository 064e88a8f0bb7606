import { UserError } from '../errors.ts';
import type { IdentitySettings } from '../identity/settings.ts';
import { ACCOUNT_KINDS, HOST_ROLES, type Inventory } from '../inventory/inventory.ts';
import type { Sql } from '../sql/sql.ts';
import type { InputFile } from './input-file.ts';
import { readRecords, type TableRecord } from './table.ts';

/** Reads `hosts.csv` and `accounts.csv` from among the files of the inventory folder. */
export async function readInventory(_sql: Sql, files: InputFile[], _settings: IdentitySettings): Promise<Inventory> {
  const read = async (name: string): Promise<TableRecord[]> => {
    const file = files.find((each) => each.name.toLowerCase().split(/[\\/]/).at(-1) === name);
    return file ? (await readRecords(file)).records : [];
  };
  const cell = ({ values }: TableRecord, name: string): string | undefined => values.get(name)?.toLowerCase();
  const required = (record: TableRecord, name: string): string => {
    const value = cell(record, name);
    if (!value) throw new UserError(`${name}s.csv, line ${record.line}, has no ${name}. Fill it in.`);
    return value;
  };
  return {
    hosts: (await read('hosts.csv')).map((record) => ({
      host: required(record, 'host'),
      role: HOST_ROLES.find((role) => role === cell(record, 'role')),
      owner: cell(record, 'owner'),
      critical: cell(record, 'critical') === 'true',
    })),
    accounts: (await read('accounts.csv')).map((record) => ({
      account: required(record, 'account'),
      kind: ACCOUNT_KINDS.find((kind) => kind === cell(record, 'kind')),
      owner: cell(record, 'owner'),
    })),
    leases: [],
  };
}
