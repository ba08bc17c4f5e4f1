-- Encrypting the keys in URLs and arguments needs the master key, so a starting process does it for each tenant in format 1.
ALTER TABLE tenants ADD COLUMN secrets_format integer NOT NULL DEFAULT 1;
ALTER TABLE tenants ALTER COLUMN secrets_format SET DEFAULT 2;

CREATE FUNCTION tenants_to_upgrade() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id FROM tenants WHERE secrets_format = 1;
$$;

-- The tokens of connections that are gone, until the worker has revoked them at their issuer.
CREATE TABLE revocations (
  tenant_id     uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id            uuid NOT NULL DEFAULT gen_random_uuid(),
  server_id     uuid NOT NULL,
  connection_id uuid NOT NULL,
  -- The name that the connection's row had.
  name          text NOT NULL,
  sealed        bytea NOT NULL,
  attempts      integer NOT NULL DEFAULT 0,
  due_at        timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, id)
);

CALL seal_off('revocations');

-- A trigger, because tokens also go with their server and their owner, by cascade. A tenant that is being erased is
-- already out of sight here.
CREATE FUNCTION queue_revocation() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  INSERT INTO revocations (tenant_id, server_id, connection_id, name, sealed)
  SELECT s.tenant_id, s.parent_id, s.id, s.name, OLD.sealed FROM servers s JOIN tenants t ON t.id = s.tenant_id
  WHERE (s.tenant_id, s.id) = (OLD.tenant_id, OLD.server_id);
  RETURN OLD;
END $$;

CREATE TRIGGER queue_revocation BEFORE DELETE ON connection_tokens FOR EACH ROW EXECUTE FUNCTION queue_revocation();

-- The tokens go before their connection's row, while that can still give its name.
CREATE FUNCTION drop_tokens() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  DELETE FROM connection_tokens WHERE (tenant_id, server_id) = (OLD.tenant_id, OLD.id);
  RETURN OLD;
END $$;

CREATE TRIGGER drop_tokens BEFORE DELETE ON servers FOR EACH ROW WHEN (OLD.parent_id IS NOT NULL)
EXECUTE FUNCTION drop_tokens();

CREATE FUNCTION revocations_due(most integer) RETURNS TABLE ("tenantId" uuid, id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT r.tenant_id, r.id FROM revocations r JOIN tenants t ON t.id = r.tenant_id
  WHERE r.due_at <= now() AND t.deleted_at IS NULL AND t.restored IS NULL
  ORDER BY row_number() OVER (PARTITION BY r.tenant_id ORDER BY r.due_at) LIMIT most;
$$;
