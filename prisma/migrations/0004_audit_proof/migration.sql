-- One for each batch that is sealed.
CREATE TABLE audit_checkpoints (
  tenant_id uuid NOT NULL,
  seq       bigint NOT NULL,
  body      text NOT NULL,
  PRIMARY KEY (tenant_id, seq)
);

-- Records are numbered in order of sealing, not of time. This turns a span of time into a span of numbers.
CREATE TABLE audit_minutes (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  minute    timestamptz(3) NOT NULL,
  first_seq bigint NOT NULL,
  last_seq  bigint NOT NULL,
  PRIMARY KEY (tenant_id, minute)
);

-- Sums over admissions, by minute and by hour. `band` is a range of durations, so that percentiles can be summed too.
CREATE TABLE audit_usage (
  tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  step         text COLLATE "C" NOT NULL,
  start        timestamptz(3) NOT NULL,
  principal    text COLLATE "C" NOT NULL,
  server       text COLLATE "C" NOT NULL,
  tool         text COLLATE "C" NOT NULL,
  band         integer NOT NULL,
  calls        bigint NOT NULL,
  refusals     bigint NOT NULL,
  errors       bigint NOT NULL,
  tokens       bigint NOT NULL,
  saved_tokens bigint NOT NULL,
  duration_ms  bigint NOT NULL,
  PRIMARY KEY (tenant_id, step, start, principal, server, tool, band)
) WITH (fillfactor = 70);

-- Apart from the chain, so that erasing one breaks nothing.
CREATE TABLE audit_payloads (
  tenant_id uuid NOT NULL,
  id        uuid NOT NULL,
  part      text NOT NULL,
  stored_at timestamptz(3) NOT NULL DEFAULT now(),
  sealed    bytea NOT NULL,
  PRIMARY KEY (tenant_id, id, part)
);

CREATE INDEX ON audit_payloads (tenant_id, stored_at);

CALL seal_off('audit_checkpoints');
CALL seal_off('audit_minutes');
CALL seal_off('audit_usage');
CALL seal_off('audit_payloads');

DROP POLICY own_tenant ON audit_checkpoints;
CREATE POLICY read_own ON audit_checkpoints FOR SELECT USING (tenant_id = current_tenant());
CREATE POLICY append_own ON audit_checkpoints FOR INSERT WITH CHECK (tenant_id = current_tenant());

-- The one way to delete some of a tenant's records: from the start, up to a checkpoint, and all past its retention.
CREATE FUNCTION prune_audit(through bigint) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
  days integer;
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  SELECT (settings ->> 'retentionDays')::integer INTO days FROM tenants WHERE id = current_tenant();
  IF days IS NULL
    OR NOT EXISTS (SELECT FROM audit_checkpoints WHERE tenant_id = current_tenant() AND seq = through)
    OR EXISTS (SELECT FROM audit_records WHERE tenant_id = current_tenant() AND seq <= through
               AND time >= now() - make_interval(days => greatest(days, 1)))
  THEN
    RAISE insufficient_privilege USING MESSAGE = 'Only expired records, up to a checkpoint, can be pruned.';
  END IF;
  DELETE FROM audit_records WHERE tenant_id = current_tenant() AND seq <= through;
  DELETE FROM audit_checkpoints WHERE tenant_id = current_tenant() AND seq < through;
  DELETE FROM audit_minutes WHERE tenant_id = current_tenant() AND last_seq <= through;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- Deletes the current tenant with all that it has stored. The head goes first, which waits for a sealer at work.
CREATE FUNCTION erase_tenant() RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  DELETE FROM audit_heads WHERE tenant_id = current_tenant();
  DELETE FROM audit_inbox WHERE tenant_id = current_tenant();
  DELETE FROM audit_records WHERE tenant_id = current_tenant();
  DELETE FROM audit_checkpoints WHERE tenant_id = current_tenant();
  DELETE FROM audit_payloads WHERE tenant_id = current_tenant();
  DELETE FROM tenants WHERE id = current_tenant();
  SELECT set_config('sluice.across', 'off', true);
$$;

-- Those with something that may have expired.
CREATE FUNCTION tenants_to_prune() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT t.id FROM tenants t
  WHERE (SELECT time FROM audit_records WHERE tenant_id = t.id ORDER BY seq LIMIT 1)
        < now() - make_interval(days => (t.settings ->> 'retentionDays')::integer)
     OR EXISTS (SELECT FROM audit_payloads WHERE tenant_id = t.id AND stored_at < now() - interval '1 day')
     OR EXISTS (SELECT FROM audit_usage WHERE tenant_id = t.id AND step = 'minute' AND start < now() - interval '2 days');
$$;
