import { expect, it } from 'vitest';
import { tagger } from '../../shared/triage/tags.ts';
import { p2pAlert, pathAlert, twoHops } from './samples.ts';

const tagsOf = tagger({
  hosts: [
    { host: 'laptop', role: 'client', owner: 'alice', critical: false },
    { host: 'pxe', role: 'provisioning', critical: false },
  ],
  accounts: [
    { account: 'adm-bob', kind: 'admin', owner: 'bob' },
    { account: 'adm-alice', kind: 'admin', owner: 'alice' },
  ],
  leases: [],
});

const fanOut = (src: string) =>
  Array.from({ length: 12 }, (_, at) => ['scan', src, `db-${at}`] as [string, string, string]);
const NEW = { daysSeen: 0 };

it.each([
  ['many logins on one route', pathAlert([['bob', 'jump', 'db', { logins: 40 }]]), ['burst']],
  ['one account fanning out from a server', pathAlert(fanOut('scanner')), ['sweep']],
  ["a fan-out from someone's laptop", pathAlert(fanOut('laptop')), []],
  ['a fan-out that goes further', pathAlert([...fanOut('scanner'), ['scan', 'db-1', 'vault']]), []],
  ['a login to a provisioning server', pathAlert([['bob', 'laptop', 'pxe']]), ['imaging']],
  ["an administrator on another's laptop", pathAlert([['adm-bob', 'desk', 'laptop']]), ['remote-support']],
  ['an administrator on their own laptop', pathAlert([['adm-alice', 'desk', 'laptop']]), []],
  [
    'support that goes further',
    pathAlert([
      ['adm-bob', 'desk', 'laptop', NEW],
      ['alice', 'laptop', 'vault'],
    ]),
    [],
  ],
  ['a plain switch', twoHops(), []],
  ['P2P traffic', p2pAlert('laptop'), []],
])('tags %s', (_, alert, tags) => {
  expect(tagsOf(alert)).toEqual(tags);
});
