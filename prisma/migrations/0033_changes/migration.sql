-- Which rows each recent version of a tenant changed, so that a gateway reloads only those. Triggers write it, so it is
-- complete whoever makes the change: Sluice of any release, a cascade, a migration or an operator's SQL.
CREATE TABLE changes (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  version   integer NOT NULL,
  relation  text COLLATE "C" NOT NULL,
  -- The row's id, name or path.
  name      text COLLATE "C" NOT NULL,
  -- After a restore or a failover the same version can come about twice. This tells the two apart.
  made_at   timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, version, relation, name)
);

CALL seal_off('changes');

-- A gateway goes on from the newest entry that it has seen, so every tenant needs a first one.
SELECT set_config('sluice.across', 'on', true);
INSERT INTO changes (tenant_id, version, relation, name) SELECT id, version, 'tenants', id FROM tenants;
SELECT set_config('sluice.across', 'off', true);

-- The arguments are the relation to note, and the column that names its row.
CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
  kept_versions CONSTANT integer := 1000;
  tenant CONSTANT uuid := coalesce(NEW.tenant_id, OLD.tenant_id);
  saw_deleted CONSTANT text := coalesce(current_setting('sluice.deleted', true), '');
  noted integer;
  is_locked boolean;
  first_made_at timestamptz;
BEGIN
  -- A deleted tenant can be restored, so its changes count too. One that is being erased is not found.
  PERFORM set_config('sluice.deleted', 'on', true);
  SELECT version, xmin = pg_current_xact_id()::xid INTO noted, is_locked FROM tenants WHERE id = tenant;
  IF FOUND THEN
    SELECT made_at INTO first_made_at FROM changes WHERE (tenant_id, version) = (tenant, noted) ORDER BY relation, name LIMIT 1;
    -- A transaction that has not raised the version does so now. The lock makes versions commit in order.
    IF NOT is_locked OR first_made_at <> now() THEN
      UPDATE tenants SET version = version + 1 WHERE id = tenant RETURNING version INTO noted;
      first_made_at := NULL;
    END IF;
    IF first_made_at IS NULL THEN
      DELETE FROM changes WHERE tenant_id = tenant AND version < noted - kept_versions;
    END IF;
    INSERT INTO changes (tenant_id, version, relation, name)
    SELECT tenant, noted, TG_ARGV[0], name FROM (VALUES (to_jsonb(OLD) ->> TG_ARGV[1]), (to_jsonb(NEW) ->> TG_ARGV[1])) changed (name)
    WHERE name IS NOT NULL AND noted IS NOT NULL
    ON CONFLICT DO NOTHING;
  END IF;
  PERFORM set_config('sluice.deleted', saw_deleted, true);
  RETURN NULL;
END $$;

CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON principals FOR EACH ROW EXECUTE FUNCTION note_change('principals', 'id');
CREATE TRIGGER note_change AFTER DELETE ON identities FOR EACH ROW EXECUTE FUNCTION note_change('principals', 'principal_id');
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON roles FOR EACH ROW EXECUTE FUNCTION note_change('roles', 'name');
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON scopes FOR EACH ROW EXECUTE FUNCTION note_change('scopes', 'name');
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON endpoints FOR EACH ROW EXECUTE FUNCTION note_change('endpoints', 'name');
CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON freezes FOR EACH ROW EXECUTE FUNCTION note_change('freezes', 'path');
-- The list has every column but last_used_at, which follows each call and decides nothing. A test holds it to that.
CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE OF
  tenant_id, id, principal_id, kind, client_id, parent_id, by_owner, revoked_tokens, hash, label, scoped, scopes, endpoint,
  expires_at, created_at, created_by, makers
ON keys FOR EACH ROW EXECUTE FUNCTION note_change('keys', 'id');

-- TRUNCATE says nothing of its rows. With no entry to go on from, every gateway loads its tenants whole.
CREATE FUNCTION forget_changes() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
  was_across CONSTANT text := coalesce(current_setting('sluice.across', true), '');
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  UPDATE tenants SET version = version + 1;
  DELETE FROM changes;
  PERFORM set_config('sluice.across', was_across, true);
  RETURN NULL;
END $$;

CREATE TRIGGER forget_changes AFTER TRUNCATE ON principals EXECUTE FUNCTION forget_changes();
CREATE TRIGGER forget_changes AFTER TRUNCATE ON keys EXECUTE FUNCTION forget_changes();
CREATE TRIGGER forget_changes AFTER TRUNCATE ON roles EXECUTE FUNCTION forget_changes();
CREATE TRIGGER forget_changes AFTER TRUNCATE ON scopes EXECUTE FUNCTION forget_changes();
CREATE TRIGGER forget_changes AFTER TRUNCATE ON endpoints EXECUTE FUNCTION forget_changes();
CREATE TRIGGER forget_changes AFTER TRUNCATE ON freezes EXECUTE FUNCTION forget_changes();

-- A reload also drops the keys that have expired since the one before.
CREATE INDEX ON keys (tenant_id, expires_at) WHERE expires_at IS NOT NULL;
