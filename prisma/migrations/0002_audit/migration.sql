-- The tables that grow with traffic have no foreign key, which would lock the tenant's row once for every record.
-- erase_tenant empties them.

CREATE TABLE audit_inbox (
  tenant_id uuid NOT NULL,
  id        bigserial,
  writer_id uuid,
  entries   bytea NOT NULL,
  PRIMARY KEY (tenant_id, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false,
        toast_tuple_target = 8160);

-- A row lives for a fraction of a second, so compressing it is wasted work, as is moving it out of a page that it fits.
ALTER TABLE audit_inbox ALTER entries SET STORAGE EXTERNAL;

CREATE TABLE audit_intents (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id        uuid NOT NULL,
  writer_id uuid NOT NULL,
  deadline  timestamptz(3) NOT NULL,
  draft     text NOT NULL,
  PRIMARY KEY (tenant_id, id)
);

CREATE TABLE audit_writers (
  id      uuid PRIMARY KEY,
  seen_at timestamptz(3) NOT NULL
);

CREATE TABLE audit_heads (
  tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
  seq       bigint NOT NULL,
  hash      text NOT NULL
);

CREATE TABLE audit_records (
  tenant_id uuid NOT NULL,
  seq       bigint NOT NULL,
  id        uuid NOT NULL,
  time      timestamptz(3) NOT NULL,
  kind      text COLLATE "C" NOT NULL,
  actor     text COLLATE "C" NOT NULL,
  server    text COLLATE "C",
  tool      text COLLATE "C",
  decision  text COLLATE "C" NOT NULL,
  code      text COLLATE "C",
  outcome   text COLLATE "C",
  window_id text COLLATE "C",
  trace_id  text COLLATE "C",
  body      text NOT NULL,
  PRIMARY KEY (tenant_id, seq)
);

-- One for each filter. The partial ones cost an ordinary call nothing, and a filter for the usual value needs none.
CREATE INDEX ON audit_records (tenant_id, id);
CREATE INDEX ON audit_records (tenant_id, actor, seq);
CREATE INDEX ON audit_records (tenant_id, server, seq) WHERE server IS NOT NULL;
CREATE INDEX ON audit_records (tenant_id, tool, seq) WHERE tool IS NOT NULL;
CREATE INDEX ON audit_records (tenant_id, kind, seq) WHERE kind <> 'tool.call';
CREATE INDEX ON audit_records (tenant_id, seq) WHERE decision = 'refused';
CREATE INDEX ON audit_records (tenant_id, code, seq) WHERE code IS NOT NULL;
CREATE INDEX ON audit_records (tenant_id, outcome, seq) WHERE outcome <> 'ok';
CREATE INDEX ON audit_records (tenant_id, window_id, seq) WHERE window_id IS NOT NULL;
CREATE INDEX ON audit_records (tenant_id, trace_id, seq) WHERE trace_id IS NOT NULL;

CALL seal_off('audit_inbox');
CALL seal_off('audit_intents');
CALL seal_off('audit_heads');
CALL seal_off('audit_records');

-- Sealed records can be read and added, and nothing else.
DROP POLICY own_tenant ON audit_records;
CREATE POLICY read_own ON audit_records FOR SELECT USING (tenant_id = current_tenant());
CREATE POLICY append_own ON audit_records FOR INSERT WITH CHECK (tenant_id = current_tenant());

-- A gateway's group commit. Part i is bytes ends[i - 1] to ends[i] of `parts`, and is written only if its tenant is
-- still at versions[i] (or exists, where that is null). Returns the numbers of the parts that were not.
CREATE FUNCTION append_audit(writer uuid, tenant_ids uuid[], versions integer[], ends integer[], parts bytea)
RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
  stale integer[] := '{}';
  start integer := 0;
BEGIN
  FOR i IN 1 .. cardinality(tenant_ids) LOOP
    PERFORM set_config('sluice.tenant', tenant_ids[i]::text, true);
    INSERT INTO audit_inbox (tenant_id, writer_id, entries)
    SELECT t.id, writer, substring(parts FROM start + 1 FOR ends[i] - start) FROM tenants t
    WHERE t.id = tenant_ids[i] AND t.version = coalesce(versions[i], t.version);
    IF NOT FOUND THEN stale := stale || i; END IF;
    start := ends[i];
  END LOOP;
  RETURN stale;
END $$;

-- An intent is abandoned when its deadline has passed or its gateway has fallen silent. After a restart of the database
-- every gateway gets the time to be heard again.
CREATE FUNCTION is_abandoned(writer uuid, deadline timestamptz) RETURNS boolean LANGUAGE sql STABLE
RETURN pg_postmaster_start_time() < now() - interval '10 seconds' AND (
  deadline < now()
  OR NOT EXISTS (SELECT FROM audit_writers WHERE id = writer AND seen_at > now() - interval '10 seconds'));

CREATE FUNCTION tenants_to_seal() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT tenant_id FROM audit_inbox
  UNION SELECT tenant_id FROM audit_intents WHERE is_abandoned(writer_id, deadline);
$$;
