import { DAY_MS } from '../../shared/time/days.ts';

/**
 * SQL that turns a plain login table into Windows events. No event names its source. Every client's address changes
 * hands each day, and a machine authenticates when it is first used that day. A remote login leaves one or two logons,
 * and sometimes a ticket on a domain controller whose clock is 40 seconds behind. `clients` is a query for their names.
 */
export function asWindowsEvents(logins: string, clients: string) {
  const event = (id: number, at: string, computer: string, user: string, type: string, service = 'NULL') => `
    SELECT ${id} AS EventID, ${at} AS TimeCreated, upper(${computer}) || '.corp.example' AS Computer,
      upper(${user}) AS TargetUserName, if(hash(ms) % 2 = 0, 'CORP', 'CORP.EXAMPLE') AS TargetDomainName,
      ${type} AS LogonType, '-' AS WorkstationName, ${service} AS ServiceName, '0x0' AS Status,
      ${id === 4769 ? `'::ffff:' || address` : `if(src = dst, '127.0.0.1', address)`} AS IpAddress
    FROM addressed`;
  const isRemote = `success AND src <> dst AND NOT ends_with("user", '$')`;
  return `
    WITH timed AS (SELECT *, epoch_ms(time) AS ms FROM ${logins}),
    hosts AS (SELECT DISTINCT src AS host, src IN (${clients}) AS roams FROM timed),
    leases AS (
      SELECT host, roams, period, row_number() OVER (PARTITION BY period, roams ORDER BY hash(host, if(roams, period, 0))) AS n
      FROM hosts, (SELECT DISTINCT ms // ${DAY_MS} AS period FROM timed)),
    announcements AS (
      SELECT min(ms) AS ms, src || '$' AS "user", src, 'dc0' AS dst, true AS success FROM timed
      GROUP BY src, ms // ${DAY_MS}),
    addressed AS (
      SELECT *, concat_ws('.', 10, roams::INTEGER, n // 250, n % 250 + 1) AS address
      FROM (FROM timed UNION ALL BY NAME FROM announcements) JOIN leases ON host = src AND period = ms // ${DAY_MS})
    ${event(4624, 'epoch_ms(ms)', 'dst', '"user"', 'if(src = dst, 2, 3)')} WHERE success
    UNION ALL ${event(4624, 'epoch_ms(ms + 300)', 'dst', '"user"', '3')} WHERE ${isRemote} AND hash(ms) % 4 = 0
    UNION ALL ${event(4625, 'epoch_ms(ms)', 'dst', '"user"', '3')} WHERE NOT success
    UNION ALL ${event(4769, 'epoch_ms(ms - 40000)', `'dc0'`, `"user" || '@corp.example'`, 'NULL', `upper(dst) || '$'`)}
      WHERE ${isRemote} AND hash(ms) % 5 = 0`;
}
