import { expect, it } from 'vitest';
import { detect, office, officeInventory, staff } from '../detection/campaigns/office.ts';
import { daily, login } from '../support/days.ts';

const DAYS = 33;
const company = [
  ...office(24, DAYS),
  ...daily(DAYS, (day) => [
    login(day, 17, 'p1-admin', 'pc1', 'vault'),
    login(day, 13, 'p2', 'pc2', `pc${3 + (day % 20)}`),
    login(day, 2, 'backup', 'files', 'vault'),
    ...staff(24).flatMap((n) => [login(day, 10, `p${n}`, `pc${n}`, 'gate'), login(day, 10.1, `p${n}`, 'gate', 'prod')]),
  ]),
];

it('infers roles, owners, second accounts, administrators and services', () => {
  const { hosts, accounts } = detect(company).detector.inventory();
  expect(hosts).toEqual(expect.arrayContaining(officeInventory(24).hosts.filter(({ role }) => role === 'client')));
  const roles = Object.fromEntries(hosts.map(({ host, role }) => [host, role]));
  expect(roles).toMatchObject({ gate: 'bastion', files: 'server', vault: 'server', prod: 'server' });
  expect(accounts.filter(({ kind }) => kind !== 'person')).toEqual([
    { account: 'backup', kind: 'service' },
    { account: 'p1-admin', kind: 'admin', owner: 'p1' },
    { account: 'p2', kind: 'admin' },
  ]);
});

it('keeps what it is given, corrects stale owners, and says where the logs disagree', () => {
  const inventory = officeInventory(24);
  inventory.hosts[5].owner = 'leaver';
  inventory.hosts[24].role = 'client';
  inventory.hosts.push({ host: 'spare', role: 'client', owner: 'p7', critical: false });
  const { detector, lastDay, alerts } = detect(company, { inventory });
  expect(detector.inventory().hosts).toEqual(
    expect.arrayContaining([
      { host: 'pc5', role: 'client', owner: 'p5', critical: false },
      { host: 'spare', role: 'client', owner: 'p7', critical: false },
      { host: 'vault', role: 'server', critical: true },
    ]),
  );
  expect(lastDay.remarks).toEqual([
    'The logs show another owner than hosts.csv for 1 host: pc5 (p5, not leaver).',
    'hosts.csv calls 1 host a client, but many accounts keep logging in there: mail.',
    'hosts.csv lacks 2 hosts, which `hoptrace inventory` would add: gate and prod.',
  ]);
  expect(alerts).toEqual([]);
});
