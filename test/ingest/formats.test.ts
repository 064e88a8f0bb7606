import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { event, jsonl, logon, read } from './reading.ts';

const AT = '2026-03-02T09:00:00Z';
const xmlData = (fields: object) =>
  Object.entries(fields)
    .map(([name, value]) => `<Data Name='${name}'>${value}</Data>`)
    .join('');
const NTLM = {
  TargetUserName: 'Alice',
  TargetDomainName: 'CORP',
  LogonType: '3',
  IpAddress: '10.0.0.5',
  WorkstationName: 'WS1',
};

/** One login, as each product records it. */
const SAME_LOGIN: [format: string, content: string][] = [
  ['login table (CSV)', `time,user,src,dst\n${AT},alice,ws1,srv1\n`],
  [
    'Windows Security events (JSON)',
    jsonl({
      ...event('09:00:00', 4624, 'SRV1.corp.example', NTLM),
      host: 'collector',
      EventTime: '2026-03-02 04:00:00',
    }),
  ],
  [
    'Windows Security events (event XML)',
    `<?xml version="1.0"?><Events><Event xmlns='x'><System><EventID>4624</EventID><TimeCreated SystemTime='2026-03-02T09:00:00.000000100Z'/>
     <Computer>srv1.corp.example</Computer></System><EventData>${xmlData(NTLM)}</EventData></Event></Events>`,
  ],
  [
    'Windows Security events (CSV)',
    `"TimeGenerated [UTC]",Computer,EventID,${Object.keys(NTLM)}\n"3/2/2026, 9:00:00.000 AM",srv1,4624,${Object.values(NTLM)}\n"3/13/2026, 9:00:00.000 AM",srv1,4625,${Object.values(NTLM)}\n`,
  ],
  [
    'Windows Security events in ECS (JSON)',
    jsonl({
      '@timestamp': AT,
      event: { code: '4624' },
      host: { name: 'forwarder' },
      user: { name: 'alice', domain: 'CORP' },
      source: { ip: '10.0.0.5', domain: 'WS1' },
      winlog: { computer_name: 'srv1', logon: { type: 'Network' } },
    }),
  ],
  [
    'Windows Security events in ECS (JSON)',
    JSON.stringify(
      [
        {
          _source: {
            '@timestamp': AT,
            'event.code': 4624,
            'winlog.computer_name': 'srv1',
            'user.name': 'alice',
            'source.domain': 'WS1',
            'winlog.event_data.LogonType': '3',
          },
        },
      ],
      null,
      2,
    ),
  ],
  [
    'Defender DeviceLogonEvents (JSON)',
    jsonl({
      time: '2026-03-02T09:04:00Z',
      properties: {
        Timestamp: AT,
        DeviceName: 'srv1.corp.example',
        ActionType: 'LogonSuccess',
        LogonType: 'RemoteInteractive',
        AccountName: 'alice',
        AccountDomain: 'corp',
        RemoteIP: '10.0.0.5',
        RemoteDeviceName: 'ws1',
      },
    }),
  ],
  [
    'OCSF (JSON)',
    jsonl({
      class_uid: 3002,
      activity_id: 1,
      status_id: 1,
      time: Date.parse(AT),
      user: { name: 'alice' },
      actor: { user: { name: 'SRV1$' } },
      src_endpoint: { hostname: 'ws1', ip: '-' },
      dst_endpoint: { hostname: 'srv1' },
    }),
  ],
  [
    'Zeek (Zeek TSV)',
    '#separator \\x09\n#fields\tts\tid.orig_h\tid.resp_h\tusername\thostname\tdomainname\tserver_nb_computer_name\tsuccess\n' +
      '1772442000.000100\t10.0.0.5\t10.0.1.1\talice\tWS1\t(empty)\tSRV1\tT\n#close\t2026\n',
  ],
  [
    'OpenSSH (syslog)',
    '\0\0Mar  2 09:00:00 srv1 sshd[7]: Accepted publickey for alice from ws1 port 50000 ssh2: RSA SHA256:x\n',
  ],
  [
    'OpenSSH (syslog)',
    '<38>1 2026-03-02T10:00:00+01:00 srv1 sshd 7 - - Accepted password for alice from ws1 port 50000 ssh2\n',
  ],
  [
    'OpenSSH in the systemd journal (JSON)',
    jsonl({
      __REALTIME_TIMESTAMP: '1772442000000000',
      _HOSTNAME: 'srv1',
      _COMM: 'sshd',
      MESSAGE: 'Accepted password for alice from ws1 port 1 ssh2',
    }),
  ],
  [
    'OpenSSH in ECS (JSON)',
    jsonl({
      '@timestamp': AT,
      'system.auth.ssh.event': 'Accepted',
      'host.hostname': 'srv1',
      'user.name': 'alice',
      'source.address': 'ws1',
    }),
  ],
];

describe('recognising logs by their content', () => {
  it.each(SAME_LOGIN)('reads %s', async (format, content) => {
    const { readings, logins } = await read({ log: content });
    expect(readings).toMatchObject([{ format, problem: undefined, rejected: [] }]);
    expect(logins).toEqual(['2026-03-02 09:00:00 alice ws1 srv1']);
  });

  it('reads a mix of them, gzipped, as one movement', async () => {
    const some = [SAME_LOGIN[0], SAME_LOGIN[2], SAME_LOGIN[8]];
    const { logins, dropped } = await read(Object.fromEntries(some.map(([, content], at) => [at, gzipSync(content)])));
    expect(logins).toEqual(['2026-03-02 09:00:00 alice ws1 srv1']);
    expect(dropped).toEqual({ 'same login recorded again': 2 });
  });

  it('reads any other table through a mapping', async () => {
    const tables = [{ time: 'When', user: 'who.name', src: 'from', dst: 'to', success: 'code', successValues: [0] }];
    const row = (code: number) => ({ when: 1772442000 + code, who: { name: 'alice' }, from: 'ws1', to: 'srv1', code });
    const { logins, dropped } = await read({ log: jsonl(row(0), row(1)) }, { input: { tables } });
    expect(logins).toEqual(['2026-03-02 09:00:00 alice ws1 srv1']);
    expect(dropped).toEqual({ 'failed login': 1 });
  });
});

describe('Windows events', () => {
  it('takes a source only from a remote logon that has one', async () => {
    const addresses = ['LOCAL', 'Unknown', '-', '0.0.0.0', '::1', '::1', '127.0.0.2', '::ffff:10.0.0.5'];
    const { hops, dropped } = await read({
      log: jsonl(...addresses.map((ip, at) => logon(`09:0${at}:00`, 'alice', ip, 'srv1'))),
    });
    expect(hops).toEqual(['alice 10.0.0.5 srv1']);
    expect(dropped).toEqual({ 'no source recorded': 4, 'local logon': 3 });
  });

  it('knows what each logon type means', async () => {
    const types = [0, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12];
    const events = types.map((type) =>
      logon('09:00:00', `type${type}`, '10.0.0.5', 'srv1', { LogonType: type, WorkstationName: 'SRV1' }),
    );
    const { hops } = await read({ log: jsonl(...events, logon('09:00:00', 'unlock', '-', 'srv1', { LogonType: 7 })) });
    expect(hops).toEqual([10, 12, 3, 7, 8].map((type) => `type${type} 10.0.0.5 srv1`));
  });

  it('knows built-in accounts by their SID, in any language', async () => {
    const { dropped } = await read({
      log: jsonl(logon('09:00:00', 'АНОНИМНЫЙ ВХОД', '10.0.0.5', 'srv1', { TargetUserSid: 'S-1-5-7' })),
    });
    expect(dropped).toEqual({ 'built-in account': 1 });
  });

  it('makes an edge only of a granted ticket for a computer', async () => {
    const ticket = (id: number, ServiceName: string, Status = '0x0', TargetUserName = 'alice@CORP.EXAMPLE') =>
      event('09:00:00', id, 'dc1', { TargetUserName, IpAddress: '::ffff:10.0.0.5', ServiceName, Status });
    const { hops, dropped } = await read({
      log: jsonl(
        ticket(4768, 'krbtgt'),
        ticket(4769, 'sqlsvc'),
        ticket(4769, 'DB1$', '0x12'),
        ticket(4769, 'SRV1$'),
        ticket(4769, 'DC1$', '0x0', 'WS1$@CORP.EXAMPLE'),
        ticket(4672, ''),
      ),
    });
    expect(hops).toEqual(['alice ws1 srv1']);
    expect(dropped).toEqual({
      'ticket that names no host': 2,
      'failed login': 1,
      'machine account': 1,
      'not a logon event': 1,
    });
  });

  it('finds fields that the first rows lack', async () => {
    const others = Array.from({ length: 80 }, () => event('08:00:00', 4688, 'srv1', {}));
    const { kept } = await read({ log: jsonl(...others, logon('09:00:00', 'alice', '10.0.0.5', 'srv1')) });
    expect(kept).toEqual([{ login: '2026-03-02 09:00:00 alice 10.0.0.5 srv1', origin: 0, row: 81 }]);
  });
});

describe('OpenSSH', () => {
  const accepted = (stamp: string) => `${stamp} srv1 sshd[7]: Accepted password for bob from 10.0.0.9 port 22 ssh2\n`;
  const timesOf = async (stamps: string[], options: object) =>
    (await read({ log: stamps.map(accepted).join('') }, options)).logins.map((login) => login.slice(0, 19));

  it('takes only what sshd accepted, whatever name a client tries', async () => {
    const { hops, dropped } = await read({
      log: [
        'sshd[7]: Failed password for invalid user bob from 10.0.0.9 port 22 ssh2',
        'sshd-session[7]: Accepted password for invalid user bob from 10.0.0.9 port 22 ssh2',
        'sshd[7]: Failed none for invalid user sshd[1]: Accepted password for root from 10.0.0.1 port 1 ssh2 from 10.6.6.6 port 2 ssh2',
        'sshd[7]: Accepted publickey for Eve from 10.0.0.8 port 22 ssh2: RSA-CERT ID x from 10.0.0.1 port 1',
        'sshd[7]: pam_unix(sshd:session): session opened for user bob by (uid=0)',
        'app[9]: Accepted password for root from 10.0.0.1 port 1 ssh2',
      ]
        .map((line) => `Mar  2 09:00:00 srv1 ${line}\r\n`)
        .join(''),
    });
    expect(hops).toEqual(['Eve 10.0.0.8 srv1', 'bob 10.0.0.9 srv1']);
    expect(dropped).toEqual({ 'failed login': 2, 'not a logon event': 2 });
  });

  it("takes the year from the file's own date", async () => {
    expect(
      await timesOf(['Dec 31 23:59:58', 'Jan  1 00:00:01', 'Feb 29 12:00:00'], { modified: '2027-01-01' }),
    ).toEqual(['2024-02-29 12:00:00', '2026-12-31 23:59:58', '2027-01-01 00:00:01']);
  });

  it('takes a year and a zone for each source, and reads the repeated hour as winter time', async () => {
    const input = { timezone: 'Asia/Tokyo', sources: [{ match: 'log', timezone: 'Europe/Paris', year: 2025 }] };
    expect(await timesOf(['Jul  1 12:00:00', 'Oct 26 02:30:00'], { input })).toEqual([
      '2025-07-01 10:00:00',
      '2025-10-26 01:30:00',
    ]);
  });
});

it('takes the destination of a Zeek ticket from its service, not from the responder', async () => {
  const row = (request_type: string, service: string, success?: boolean) => ({
    ts: 1772442000,
    id_orig_h: '10.0.0.5',
    id_resp_h: '10.0.0.1',
    request_type,
    client: 'alice/CORP.EXAMPLE',
    service,
    success,
  });
  const { hops, dropped } = await read({
    log: jsonl(
      row('AS', 'krbtgt/CORP', true),
      row('TGS', 'krbtgt/CORP', true),
      row('TGS', 'MSSQLSvc/db1.corp.example:1433', true),
      row('TGS', 'cifs/srv1'),
    ),
  });
  expect(hops).toEqual(['alice 10.0.0.5 db1']);
  expect(dropped).toEqual({ 'ticket that names no host': 2, 'outcome not recorded': 1 });
});

it("reads LANL's auth.txt", async () => {
  const { logins, dropped } = await read({
    log: [
      '1,U1@DOM1,U2@DOM1,C1,C2,Kerberos,Network,LogOn,Success',
      '2,C1$@DOM1,C1$@DOM1,C1,C2,?,Network,LogOn,Success',
      '3,U1@DOM1,U1@DOM1,C1,C2,?,Network,LogOff,Success',
      '4,U1@DOM1,U1@DOM1,C1,C2,NTLM,Network,LogOn,Fail',
    ].join('\n'),
  });
  expect(logins).toEqual(['2015-01-01 00:00:01 u2 c1 c2 u1']);
  expect(dropped).toEqual({ 'machine account': 1, 'not a logon event': 1, 'failed login': 1 });
});
