-- A rejection is kept by the server's name, so it outlasts a new address, the server's deletion, and the trimming of history.
CREATE TABLE rejections (
  tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  server     text NOT NULL,
  hash       text NOT NULL,
  decided_by text,
  PRIMARY KEY (tenant_id, server, hash)
);

CALL seal_off('rejections');

-- `as_written` is the spec before deletions took patterns out of it, which says who is told that a tool was removed.
-- `stale_servers` are servers whose deletion left their patterns in the spec. Those go when the name is used again.
ALTER TABLE roles ADD COLUMN as_written jsonb, ADD COLUMN stale_servers text[] NOT NULL DEFAULT '{}';
ALTER TABLE scopes ADD COLUMN as_written jsonb, ADD COLUMN stale_servers text[] NOT NULL DEFAULT '{}';
ALTER TABLE endpoints ADD COLUMN as_written jsonb, ADD COLUMN stale_servers text[] NOT NULL DEFAULT '{}';

SELECT set_config('sluice.across', 'on', true);

INSERT INTO rejections
SELECT d.tenant_id, s.name, d.hash, d.decided_by
FROM definitions d JOIN servers s ON (s.tenant_id, s.id) = (d.tenant_id, d.server_id)
WHERE d.verdict = 'rejected';

-- Only the log still has the rejections that a new address or a deletion erased. A body may hold \u0000, so it is read as text.
INSERT INTO rejections
SELECT tenant_id, server, hash, actor FROM (
  SELECT DISTINCT ON (1, 2, 3) tenant_id, server, substring(body FROM '"detail":.*?"hash":"([0-9a-f]{64})"') AS hash, actor, kind
  FROM audit_records WHERE kind IN ('admin.definition.approve', 'admin.definition.reject')
  ORDER BY 1, 2, 3, seq DESC) latest
WHERE kind = 'admin.definition.reject' AND hash IS NOT NULL AND tenant_id IN (SELECT id FROM tenants)
ON CONFLICT DO NOTHING;

-- A rule that was written after the deletion names the server on purpose, ahead of its making.
CREATE TEMPORARY TABLE stale ON COMMIT DROP AS
WITH deleted AS (
  SELECT tenant_id, server, max(time) AS time FROM (
    SELECT tenant_id, server, time FROM audit_records WHERE kind = 'admin.server.delete'
    UNION ALL
    SELECT tenant_id, server, removed_at FROM removed_tools) traces
  WHERE NOT EXISTS (SELECT FROM servers s WHERE (s.tenant_id, s.name) = (traces.tenant_id, traces.server))
  GROUP BY 1, 2
), written AS (
  SELECT tenant_id, substring(body FROM '"target":"([^"]*)"') AS target, max(time) AS time
  FROM audit_records
  WHERE kind IN ('admin.role.create', 'admin.role.update', 'admin.scope.create', 'admin.scope.update',
                 'admin.endpoint.create', 'admin.endpoint.update')
  GROUP BY 1, 2
), rules AS (
  SELECT tenant_id, 'roles/' || name AS target, spec FROM roles
  UNION ALL SELECT tenant_id, 'scopes/' || name, spec FROM scopes
  UNION ALL SELECT tenant_id, 'endpoints/' || name, spec FROM endpoints
)
SELECT tenant_id, target, array_agg(server) AS servers
FROM rules LEFT JOIN written USING (tenant_id, target) JOIN deleted USING (tenant_id)
WHERE strpos(spec::text, '"' || server || '/') > 0 AND (written.time IS NULL OR written.time <= deleted.time)
GROUP BY 1, 2;

UPDATE roles r SET stale_servers = servers FROM stale s WHERE (s.tenant_id, s.target) = (r.tenant_id, 'roles/' || r.name);
UPDATE scopes r SET stale_servers = servers FROM stale s WHERE (s.tenant_id, s.target) = (r.tenant_id, 'scopes/' || r.name);
UPDATE endpoints r SET stale_servers = servers FROM stale s WHERE (s.tenant_id, s.target) = (r.tenant_id, 'endpoints/' || r.name);

SELECT set_config('sluice.across', 'off', true);
