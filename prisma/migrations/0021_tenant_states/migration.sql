ALTER TABLE tenants
  ADD COLUMN deleted_at timestamptz(3),
  ADD COLUMN purge_at   timestamptz(3),
  -- Set by a restore from a backup, until the operator resumes the tenant or chooses to keep it suspended.
  ADD COLUMN restored   jsonb,
  ADD CHECK ((deleted_at IS NULL) = (purge_at IS NULL)),
  DROP CONSTRAINT tenants_name_key;

-- A deleted tenant gives up its name at once.
CREATE UNIQUE INDEX ON tenants (name) WHERE deleted_at IS NULL;
CREATE INDEX ON tenants (name, deleted_at) WHERE deleted_at IS NOT NULL;

-- A transaction sees a deleted tenant only if it asks to, so code that knows nothing of deletion finds the tenant gone.
ALTER POLICY own_tenant ON tenants
  USING (id = current_tenant() AND (deleted_at IS NULL OR current_setting('sluice.deleted', true) = 'on'));

CREATE FUNCTION list_deleted_tenants(after uuid, most integer)
RETURNS TABLE (id uuid, name text, title text, "deletedAt" timestamptz, "purgeAt" timestamptz)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, name, title, deleted_at, purge_at FROM tenants
  WHERE deleted_at IS NOT NULL AND id > after ORDER BY id LIMIT most;
$$;

CREATE FUNCTION last_deleted_tenant(wanted text) RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id FROM tenants WHERE name = wanted AND deleted_at IS NOT NULL ORDER BY deleted_at DESC LIMIT 1;
$$;

CREATE FUNCTION tenants_to_purge() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id FROM tenants WHERE deleted_at IS NOT NULL AND purge_at <= now() ORDER BY purge_at;
$$;

-- The reads across tenants leave out the deleted ones, but for those that seal a log or erase what has expired.

CREATE OR REPLACE FUNCTION find_tenant(wanted text) RETURNS TABLE (id uuid, version integer)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, version FROM tenants WHERE name = wanted AND deleted_at IS NULL;
$$;

CREATE OR REPLACE FUNCTION tenant_versions(ids uuid[]) RETURNS TABLE (id uuid, version integer)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, version FROM tenants WHERE id = ANY (ids) AND deleted_at IS NULL;
$$;

DROP FUNCTION list_tenants;
CREATE FUNCTION list_tenants(after text, most integer)
RETURNS TABLE (id uuid, name text, title text, suspended boolean, restored jsonb, limits jsonb, "createdAt" timestamptz)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, name, title, suspended, restored, limits, created_at FROM tenants
  WHERE name > after AND deleted_at IS NULL AND id <> '00000000-0000-0000-0000-000000000000' ORDER BY name LIMIT most;
$$;

CREATE OR REPLACE FUNCTION listings_behind(most integer) RETURNS TABLE ("tenantId" uuid, "serverId" uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT l.tenant_id, l.server_id FROM listings l JOIN tenants t ON t.id = l.tenant_id
  WHERE NOT t.suspended AND t.deleted_at IS NULL AND (l.wanted_generation > l.indexed_generation OR l.due_at <= now())
  ORDER BY row_number() OVER (PARTITION BY l.tenant_id ORDER BY l.checked_at NULLS FIRST) LIMIT most;
$$;

CREATE OR REPLACE FUNCTION listings_to_watch() RETURNS TABLE ("tenantId" uuid, "serverId" uuid, reach text)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT l.tenant_id, l.server_id, concat_ws(' ', s.target_revision, l.transport, l.protocol_version)
  FROM listings l
  JOIN servers s ON (s.tenant_id, s.id) = (l.tenant_id, l.server_id)
  JOIN tenants t ON t.id = l.tenant_id
  WHERE NOT t.suspended AND t.deleted_at IS NULL AND (l.announces_changes OR l.transport <> 'stateless');
$$;

CREATE OR REPLACE FUNCTION tenants_to_embed() RETURNS TABLE (id uuid, name text)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT t.id, t.name FROM embedders e JOIN tenants t ON t.id = e.tenant_id
  WHERE NOT t.suspended AND t.deleted_at IS NULL
    AND e.embedded_version < t.version AND (e.retry_at IS NULL OR e.retry_at <= now());
$$;

-- A suspended tenant's sinks are served, since its SIEM must hear of the suspension. A restored tenant's wait: the
-- original may still be delivering, or the sink may have been removed after the backup.
CREATE OR REPLACE FUNCTION sinks_due() RETURNS TABLE ("tenantId" uuid, "sinkId" uuid, failing boolean)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT s.tenant_id, s.id, s.failures > 0
  FROM sinks s JOIN audit_heads h USING (tenant_id) JOIN tenants t ON t.id = s.tenant_id
  WHERE h.seq > s.delivered_seq AND NOT s.paused AND NOT s.stopped AND (s.retry_at IS NULL OR s.retry_at <= now())
    AND t.deleted_at IS NULL AND t.restored IS NULL
  ORDER BY s.retry_at NULLS FIRST;
$$;

-- A restored tenant's people wait too, since a provider that sees a refresh token twice ends the original's as well.
CREATE OR REPLACE FUNCTION confirmations_due(most integer) RETURNS TABLE ("tenantId" uuid, "principalId" uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT c.tenant_id, c.principal_id FROM confirmations c JOIN tenants t ON t.id = c.tenant_id
  WHERE c.due_at <= now() AND t.deleted_at IS NULL AND t.restored IS NULL
  ORDER BY row_number() OVER (PARTITION BY c.tenant_id ORDER BY c.due_at) LIMIT most;
$$;

CREATE OR REPLACE FUNCTION tenants_with_lapses() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT c.tenant_id FROM confirmations c JOIN tenants t ON t.id = c.tenant_id
  WHERE c.lapses_at <= now() AND t.deleted_at IS NULL;
$$;

CREATE OR REPLACE FUNCTION backlog() RETURNS TABLE (
  unsealed float8, "sealingLagSeconds" float8, undelivered float8, "sinkLagSeconds" float8, "failingSinks" float8)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  WITH served AS (
    SELECT s.* FROM sinks s JOIN tenants t ON t.id = s.tenant_id
    WHERE NOT s.paused AND t.deleted_at IS NULL AND t.restored IS NULL)
  SELECT * FROM
    (SELECT count(*)::float8, greatest(extract(epoch FROM now() - min(written_at)), 0)::float8 FROM audit_inbox) sealing,
    (SELECT coalesce(sum(h.seq - s.delivered_seq), 0)::float8, greatest(extract(epoch FROM now() - min(next.time)), 0)::float8
     FROM served s JOIN audit_heads h USING (tenant_id),
       LATERAL (SELECT r.time FROM audit_records r
                WHERE r.tenant_id = s.tenant_id AND r.seq > s.delivered_seq ORDER BY r.seq LIMIT 1) next
     WHERE h.seq > s.delivered_seq AND NOT s.stopped AND s.starts_at IS NULL) delivery,
    (SELECT count(*)::float8 FROM served WHERE stopped OR failures > 0) failing;
$$;

-- A call that was running when its tenant was deleted still gets its outcome. No new call gets in, since a deletion
-- raises the version.
CREATE OR REPLACE FUNCTION append_audit(writer uuid, tenant_ids uuid[], versions integer[], ends integer[], parts bytea)
RETURNS integer[] LANGUAGE plpgsql AS $$
DECLARE
  stale integer[] := '{}';
  start integer := 0;
BEGIN
  FOR i IN 1 .. cardinality(tenant_ids) LOOP
    PERFORM set_config('sluice.tenant', tenant_ids[i]::text, true), set_config('sluice.deleted', 'on', true);
    INSERT INTO audit_inbox (tenant_id, writer_id, entries)
    SELECT t.id, writer, substring(parts FROM start + 1 FOR ends[i] - start) FROM tenants t
    WHERE t.id = tenant_ids[i] AND t.version = coalesce(versions[i], t.version);
    IF NOT FOUND THEN stale := stale || i; END IF;
    start := ends[i];
  END LOOP;
  RETURN stale;
END $$;
