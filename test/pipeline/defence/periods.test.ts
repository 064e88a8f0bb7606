import { expect, test } from 'vitest';
import { parseConfig } from '../../../shared/pipeline/config.ts';
import { periodOf, periodStart } from '../../../shared/pipeline/defence/periods.ts';
import type { Run } from '../../../shared/pipeline/run.ts';
import { edgesTable } from '../../../shared/pipeline/tables.ts';
import { dateLiteral } from '../../../shared/sql/quote.ts';
import { Sql } from '../../../shared/sql/sql.ts';
import { openStore } from '../../../shared/store/open-store.ts';
import { FIRST_DAY } from '../../support/days.ts';
import { scratchFolder } from '../../support/scratch.ts';

test('a graph that is too large to read at once arrives whole and in order, and only for later periods', () =>
  Sql.using(async (sql) => {
    const run = { sql, store: await openStore(scratchFolder()), config: parseConfig({}) } as Run;
    const day = periodStart(FIRST_DAY) - 1;
    const rows = `SELECT ${dateLiteral(day)} AS day, 'u' || (i % 9000) AS "user", 'a' AS src, 'h' || (i // 9000) AS dst`;
    await edgesTable.replace(run, [day], `${rows} FROM range(210000) AS numbers(i)`);

    expect((await periodOf(run, day)).network.edges).toEqual([]);
    const { edges } = (await periodOf(run, day + 1)).network;
    expect(edges.length).toBe(210_000);
    expect(edges.findIndex(({ user }, at) => at > 0 && user < edges[at - 1].user)).toBe(-1);
  }));
