-- The index of the log's filters. A segment is 1,024 records, from the number segment * 1024 on, and `hits` has a bit for each
-- of them whose `field` has this `value`. Filters are combined by ANDing bits, and a record costs no index entry of its own.
-- A segment is indexed once it is full, so a reader scans the records after the last one.
CREATE TABLE audit_terms (
  tenant_id uuid NOT NULL,
  field     text COLLATE "C" NOT NULL,
  value     text COLLATE "C" NOT NULL,
  segment   bigint NOT NULL,
  hits      bit(1024) NOT NULL,
  PRIMARY KEY (tenant_id, field, value, segment)
);

CREATE INDEX ON audit_terms (tenant_id, segment);

-- Whoever could change the index could hide a record from a filter, so only the functions below write it.
CALL seal_off('audit_terms');
DROP POLICY own_tenant ON audit_terms;
CREATE POLICY read_own ON audit_terms FOR SELECT USING (tenant_id = current_tenant());

CREATE FUNCTION index_segment(tenant uuid, number bigint) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  INSERT INTO audit_terms
  SELECT tenant, field, value, number, bit_or(hits)
  FROM (SELECT kind, actor, server, tool, decision, code, outcome, window_id, run_id,
               bit_or(B'1'::bit(1024) >> (seq % 1024)::integer) AS hits
        FROM audit_records WHERE tenant_id = tenant AND seq BETWEEN number * 1024 AND number * 1024 + 1023
        GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9) alike,
    LATERAL (VALUES ('kind', kind), ('actor', actor), ('server', server), ('tool', tool), ('decision', decision),
                    ('code', code), ('outcome', outcome), ('window_id', window_id), ('run_id', run_id)) term (field, value)
  WHERE value IS NOT NULL GROUP BY field, value;
END $$;

-- Indexes the segments that are full once the record `through` is sealed, and that have no terms yet.
CREATE FUNCTION index_records(tenant uuid, through bigint) RETURNS void LANGUAGE sql SET enable_seqscan = off AS $$
  SELECT index_segment(tenant, number) FROM generate_series(
    coalesce((SELECT max(segment) + 1 FROM audit_terms WHERE tenant_id = tenant),
             (SELECT min(seq) / 1024 FROM audit_records WHERE tenant_id = tenant)),
    (through + 1) / 1024 - 1) number;
  SELECT;
$$;

CREATE OR REPLACE FUNCTION prune_audit(through bigint) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
  days integer;
  was_indexed boolean;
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
  -- A segment that has lost some of its records is indexed again, so that no name outlasts its record.
  was_indexed := EXISTS (SELECT FROM audit_terms WHERE tenant_id = current_tenant() AND segment = through / 1024);
  DELETE FROM audit_terms WHERE tenant_id = current_tenant() AND segment <= through / 1024;
  IF was_indexed THEN PERFORM index_segment(current_tenant(), through / 1024); END IF;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

CREATE OR REPLACE FUNCTION erase_tenant() RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  DELETE FROM audit_heads WHERE tenant_id = current_tenant();
  DELETE FROM audit_inbox WHERE tenant_id = current_tenant();
  DELETE FROM audit_records WHERE tenant_id = current_tenant();
  DELETE FROM audit_terms WHERE tenant_id = current_tenant();
  DELETE FROM audit_checkpoints WHERE tenant_id = current_tenant();
  DELETE FROM audit_payloads WHERE tenant_id = current_tenant();
  DELETE FROM tenants WHERE id = current_tenant();
  -- Last, so that a gateway which gives back a lease waits for as little of this as possible.
  DELETE FROM quotas WHERE tenant_id = current_tenant();
  SELECT set_config('sluice.across', 'off', true);
$$;

-- This reads every record, and so is in a migration that locks nothing which calls or sealing need.
SELECT set_config('sluice.across', 'on', true);
SELECT index_records(tenant_id, seq) FROM audit_heads WHERE seq >= 1023;
SELECT set_config('sluice.across', 'off', true);
