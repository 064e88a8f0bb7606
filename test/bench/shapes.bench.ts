import { join } from 'node:path';
import { literal } from '../../shared/sql/quote.ts';
import { Sql } from '../../shared/sql/sql.ts';
import { formatCount } from '../../shared/text/phrases.ts';
import { printBeside, scaled } from './beside.ts';
import { benchFolder, timeHoptrace } from './measure.ts';

// Each skewed shape runs beside the same number of rows spread evenly. The last three of the 33 days are judged.
const DAYS = 33;
const AIM = 'close to 1x';

/** Each person logs in to a hub on one day in three, and one in twenty goes on from there, some to a new server. */
const hubs = (people: number, hubCount: number) => `
  SELECT day, 8 * 3600 + hash(person, day) % 30000 + 600 * hop AS second, 'user' || person AS "user",
    if(hop = 0, 'laptop' || person, 'hub' || person % ${hubCount}) AS src,
    if(hop = 0, 'hub' || person % ${hubCount}, 'server' || (person + hash(person, day) % 8) % 500) AS dst
  FROM range(${DAYS}) days(day), range(${people}) people(person), range(2) hops(hop)
  WHERE (day + person) % 3 = 0 AND (hop = 0 OR person % 20 = 0)`;

/** Every host is visited daily. On the last day, new accounts visit them all again from new machines. */
const sweeps = (hosts: number, accountCount: number) => `
  SELECT day, 3600 + host * 80000 // ${hosts} + crew AS second, 'account' || crew || '-' || host % ${accountCount} AS "user",
    'origin' || crew || '-' || host % ${accountCount} AS src, 'host' || host AS dst
  FROM range(${DAYS}) days(day), range(${hosts}) hosts(host), range(2) crews(crew)
  WHERE crew = 0 OR day = ${DAYS - 1}`;

const [people, hosts, files] = [50_000, 10_000, 20_000].map(scaled);
printBeside(
  `${formatCount(people)} people who log in to hubs`,
  ['one hub', await timeShape(hubs(people, 1))],
  ['ten people a hub', await timeShape(hubs(people, Math.ceil(people / 10)))],
  AIM,
);
printBeside(
  `${formatCount(hosts)} hosts visited daily`,
  ['by one account', await timeShape(sweeps(hosts, 1))],
  ['ten hosts an account', await timeShape(sweeps(hosts, Math.ceil(hosts / 10)))],
  AIM,
);
const office = hubs(files, Math.ceil(files / 10));
printBeside(
  'The same logins in many files or few',
  [`${formatCount(files)} files`, await timeShape(office, files)],
  [`${DAYS} files`, await timeShape(office)],
  'a few milliseconds a file',
);

/** Writes the query's logins in time order, as equal Parquet files, and times a whole run on them. */
async function timeShape(query: string, fileCount = DAYS) {
  const folder = benchFolder();
  await Sql.using(async (sql) => {
    await sql.run(`
      CREATE TABLE logins AS
      SELECT TIMESTAMPTZ '2025-01-06' + to_seconds(86400 * day + second::BIGINT) AS time, "user", src, dst,
        ntile(${fileCount}) OVER (ORDER BY time, "user", dst) - 1 AS part
      FROM (${query}) ORDER BY part`);
    // DuckDB buffers every open partition, so a few hundred are written at a time.
    for (let first = 0; first < fileCount; first += 250) {
      await sql.run(`
        COPY (FROM logins WHERE part BETWEEN ${first} AND ${first + 249}) TO ${literal(join(folder, 'logins'))}
        (FORMAT parquet, PARTITION_BY (part), OVERWRITE_OR_IGNORE)`);
    }
  });
  return timeHoptrace('run', join(folder, 'logins'), '--store', join(folder, 'store'));
}
