import pg from 'pg';

const INSUFFICIENT_PRIVILEGE = '42501';
/** Roles belong to the cluster, so an installation in another database may be making the same one. */
const ALREADY_DONE = ['42710', '23505'];

/** Makes the role that Sluice works under, which owns nothing and can't bypass row security, and gives it its rights. */
export async function prepareApplicationRole(client: pg.Client): Promise<string | undefined> {
  const { rows } = await client.query<{ name: string; bypasses: boolean; schema: string }>(
    `SELECT left('sluice_app_' || rolname, 63) AS name, rolsuper OR rolbypassrls AS bypasses, current_schema AS schema
     FROM pg_roles WHERE rolname = current_user`,
  );
  const { name, bypasses } = rows[0]!;
  const role = pg.escapeIdentifier(name);
  const schema = pg.escapeIdentifier(rows[0]!.schema);

  const attempt = (sql: string) =>
    client.query(sql).then(
      () => true,
      (error: pg.DatabaseError) => {
        if (error.code === INSUFFICIENT_PRIVILEGE) return false;
        if (ALREADY_DONE.includes(error.code ?? '')) return true;
        throw error;
      },
    );
  const assume = () => attempt(`SELECT set_config('role', ${pg.escapeLiteral(name)}, true)`);

  await client.query(`REVOKE ALL ON ALL ROUTINES IN SCHEMA ${schema} FROM PUBLIC`);
  const exists = (await client.query('SELECT FROM pg_roles WHERE rolname = $1', [name])).rowCount === 1;
  const usable =
    (exists || (await attempt(`CREATE ROLE ${role} NOLOGIN NOBYPASSRLS`))) &&
    ((await assume()) || (await attempt(`GRANT ${role} TO CURRENT_USER`)));
  if (!usable) {
    if (bypasses) throw new Error(`The database user bypasses row security, and may not make or use the role ${name}.`);
    return undefined;
  }

  await client.query(`
    GRANT USAGE ON SCHEMA ${schema} TO ${role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role};
    GRANT USAGE ON ALL SEQUENCES IN SCHEMA ${schema} TO ${role};
    GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ${schema} TO ${role};
    REVOKE UPDATE, DELETE ON audit_records, audit_checkpoints FROM ${role};
    REVOKE ALL ON _prisma_migrations FROM ${role}`);
  return name;
}
