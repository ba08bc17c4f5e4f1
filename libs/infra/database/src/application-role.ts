import pg from 'pg';

const INSUFFICIENT_PRIVILEGE = '42501';
/** Roles belong to the cluster, so an installation in another database may be making the same one. */
const ALREADY_DONE = ['42710', '23505'];

/**
 * The tables, sequences and routines whose rights Sluice sets. A schema may also hold an extension's or the host's, which
 * an owner that is no superuser may not touch, and which the role must not be given.
 */
const OWN_OBJECTS = `
  SELECT kind, string_agg(name, ', ') AS names FROM (
    SELECT tableoid, oid, relnamespace, relowner, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text
    FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'S')
    UNION ALL
    SELECT tableoid, oid, pronamespace, proowner, CASE prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END, oid::regprocedure::text
    FROM pg_proc
  ) AS object (catalog, id, namespace, owner, kind, name)
  WHERE namespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema) AND pg_has_role(owner, 'USAGE')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = id AND deptype = 'e')
  GROUP BY kind`;

const RIGHTS: Record<string, string> = {
  TABLE: 'SELECT, INSERT, UPDATE, DELETE',
  SEQUENCE: 'USAGE',
  FUNCTION: 'EXECUTE',
};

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

  const { rows: own } = await client.query<{ kind: string; names: string }>(OWN_OBJECTS);
  for (const { kind, names } of own) {
    if (kind === 'FUNCTION' || kind === 'PROCEDURE') await client.query(`REVOKE ALL ON ROUTINE ${names} FROM PUBLIC`);
  }
  const exists = (await client.query('SELECT FROM pg_roles WHERE rolname = $1', [name])).rowCount === 1;
  const usable =
    (exists || (await attempt(`CREATE ROLE ${role} NOLOGIN NOBYPASSRLS`))) &&
    ((await assume()) || (await attempt(`GRANT ${role} TO CURRENT_USER`)));
  if (!usable) {
    if (bypasses) throw new Error(`The database user bypasses row security, and may not make or use the role ${name}.`);
    return undefined;
  }

  const grants = own.map(({ kind, names }) =>
    RIGHTS[kind] ? `GRANT ${RIGHTS[kind]} ON ${kind} ${names} TO ${role};` : '',
  );
  await client.query(`
    GRANT USAGE ON SCHEMA ${schema} TO ${role};
    ${grants.join('\n')}
    REVOKE UPDATE, DELETE ON audit_records, audit_checkpoints FROM ${role};
    REVOKE ALL ON _prisma_migrations FROM ${role}`);
  return name;
}
