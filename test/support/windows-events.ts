export interface Rendering {
  /** How long a client keeps an address. Then all of the pool's addresses change hands. */
  leaseHours: number;
  /** Whether a machine authenticates when it gets an address, as well as whenever the logins say. */
  announced: boolean;
}

/**
 * SQL that turns a plain login table into Windows events. No event names its source. A remote login leaves a ticket
 * on a domain controller whose clock is 40 seconds behind, and two logons. `clients` is a query for a `host` column.
 */
export function asWindowsEvents(logins: string, clients: string, { leaseHours, announced }: Rendering) {
  const leaseMs = leaseHours * 3_600_000;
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
      FROM hosts, (SELECT DISTINCT ms // ${leaseMs} AS period FROM timed)),
    announcements AS (
      SELECT min(ms) AS ms, src || '$' AS "user", src, 'dc0' AS dst, true AS success FROM timed
      WHERE ${announced} GROUP BY src, ms // ${leaseMs}),
    addressed AS (
      SELECT *, concat_ws('.', 10, roams::INTEGER, n // 250, n % 250 + 1) AS address
      FROM (FROM timed UNION ALL BY NAME FROM announcements) JOIN leases ON host = src AND period = ms // ${leaseMs})
    ${event(4624, 'epoch_ms(ms)', 'dst', '"user"', 'if(src = dst, 2, 3)')} WHERE success
    UNION ALL ${event(4624, 'epoch_ms(ms + 300)', 'dst', '"user"', '3')} WHERE ${isRemote} AND hash(ms) % 4 = 0
    UNION ALL ${event(4625, 'epoch_ms(ms)', 'dst', '"user"', '3')} WHERE NOT success
    UNION ALL ${event(4769, 'epoch_ms(ms - 40000)', `'dc0'`, `"user" || '@corp.example'`, 'NULL', `upper(dst) || '$'`)}
      WHERE ${isRemote} AND hash(ms) % 5 = 0`;
}
