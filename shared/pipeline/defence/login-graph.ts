import type { LoginGraph } from '../../defence/incident/login-graph.ts';
import type { Sql } from '../../sql/sql.ts';

/** The distinct edges in some days of the `edges` table, in order of name. Past `mostEdges`, the least used are left out. */
export async function loginGraphOf(
  sql: Sql,
  relation: string,
  mostEdges: number,
): Promise<{ graph: LoginGraph; leftOut: number }> {
  const [{ count }] = await sql.rows<{ count: number }>(`
    CREATE OR REPLACE TABLE graph_edges AS SELECT "user", src, dst, sum(logins)::DOUBLE AS logins FROM ${relation} GROUP BY ALL;
    SELECT count(*)::DOUBLE AS count FROM graph_edges`);
  const leftOut = Math.max(0, count - mostEdges);
  if (leftOut > 0) {
    await sql.run(`CREATE OR REPLACE TABLE graph_edges AS
      FROM graph_edges QUALIFY row_number() OVER (ORDER BY logins DESC, hash("user", src, dst)) <= ${mostEdges}`);
  }
  const accounts = await numberNames(sql, 'graph_accounts', 'SELECT DISTINCT "user" FROM graph_edges');
  const hosts = await numberNames(sql, 'graph_hosts', 'SELECT src FROM graph_edges UNION SELECT dst FROM graph_edges');
  const edges = await sql.columns(
    `SELECT a.id AS "user", s.id AS src, d.id AS dst FROM graph_edges e JOIN graph_accounts a ON a.name = e."user"
       JOIN graph_hosts s ON s.name = e.src JOIN graph_hosts d ON d.name = e.dst ORDER BY ALL`,
    { user: Int32Array, src: Int32Array, dst: Int32Array },
  );
  return { graph: { accounts, hosts, ...edges }, leftOut };
}

/** Makes a table of `name` and `id`. JSON text crosses into JavaScript several times faster than rows of strings do. */
async function numberNames(sql: Sql, table: string, query: string): Promise<string[]> {
  const [{ json }] = await sql.rows<{ json: string }>(`
    CREATE OR REPLACE TABLE ${table} AS
    SELECT name, (row_number() OVER (ORDER BY name) - 1)::INTEGER AS id FROM (${query}) AS names(name);
    SELECT to_json(list_sort(list(name))) AS json FROM ${table}`);
  return JSON.parse(json) ?? [];
}
