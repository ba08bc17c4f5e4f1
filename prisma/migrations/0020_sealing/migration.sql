-- A statement costs far more than a row, so one transaction seals for many tenants, through these functions. Each touches
-- only the tenants that it is given. No plan that reads the inbox or the intents is cached, since either may grow a thousandfold
-- between two calls. A function that inserts can't have force_custom_plan, which would plan each row's foreign key check anew.

-- Skips the chains that another transaction holds.
CREATE FUNCTION lock_chains(tenant_ids uuid[])
RETURNS TABLE (id uuid, name text, "dataKey" bytea, seq bigint, hash text, "hasAbandoned" boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  -- A gateway may have been writing while its tenant was deleted.
  DELETE FROM audit_inbox WHERE tenant_id = ANY (ARRAY(
    SELECT unnest(tenant_ids) EXCEPT SELECT t.id FROM tenants t WHERE t.id = ANY (tenant_ids)));
  RETURN QUERY
    SELECT t.id, t.name::text, t.data_key, h.seq, h.hash,
           EXISTS (SELECT FROM audit_intents i WHERE i.tenant_id = t.id AND is_abandoned(i.writer_id, i.deadline))
    FROM audit_heads h JOIN tenants t ON t.id = h.tenant_id
    WHERE h.tenant_id = ANY (tenant_ids) AND t.id = ANY (tenant_ids)
    FOR UPDATE OF h SKIP LOCKED;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- Deletes and returns each tenant's oldest rows. Tenants take turns at the bytes, so that none waits behind another's backlog.
CREATE FUNCTION take_inboxes(tenant_ids uuid[], rows_each integer, bytes_in_all integer)
RETURNS TABLE ("tenantId" uuid, "writerId" uuid, entries bytea)
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  RETURN QUERY
    WITH oldest AS (
      SELECT o.*, row_number() OVER (PARTITION BY tenant ORDER BY o.id) AS turn
      FROM unnest(tenant_ids) tenant,
        LATERAL (SELECT i.ctid AS place, i.id, octet_length(i.entries) AS bytes FROM audit_inbox i
                 WHERE i.tenant_id = tenant ORDER BY i.id LIMIT rows_each) o),
    sized AS (SELECT place, sum(bytes) OVER (ORDER BY turn, id) - bytes AS before FROM oldest),
    taken AS (
      DELETE FROM audit_inbox i WHERE i.ctid = ANY (ARRAY(SELECT place FROM sized WHERE before < bytes_in_all))
      RETURNING i.*)
    SELECT t.tenant_id, t.writer_id, t.entries FROM taken t ORDER BY t.id;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- Parks the intents that have no outcome yet, and deletes and returns the parked ones whose outcome has come.
CREATE FUNCTION swap_intents(opened json, ended json) RETURNS TABLE ("tenantId" uuid, draft text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  INSERT INTO audit_intents (tenant_id, id, writer_id, deadline, draft)
  SELECT * FROM json_to_recordset(opened) o("tenantId" uuid, id uuid, "writerId" uuid, deadline timestamptz, draft text);
  RETURN QUERY EXECUTE '
    WITH taken AS (
      DELETE FROM audit_intents i USING json_to_recordset($1) e("tenantId" uuid, id uuid)
      WHERE (i.tenant_id, i.id) = (e."tenantId", e.id) RETURNING i.*)
    SELECT t.tenant_id, t.draft FROM taken t ORDER BY t.id' USING ended;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- Takes the records as columns, and their bodies as the lines of one string.
CREATE FUNCTION add_records(
  tenant_ids uuid[], seqs bigint[], ids uuid[], times timestamptz[], kinds text[], actors text[], servers text[], tools text[],
  decisions text[], codes text[], outcomes text[], windows text[], traces text[], runs text[], bodies text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  WITH added AS (
    INSERT INTO audit_records (tenant_id, seq, id, time, kind, actor, server, tool, decision, code, outcome, window_id, trace_id, run_id, body)
    SELECT * FROM unnest(tenant_ids, seqs, ids, times, kinds, actors, servers, tools, decisions, codes, outcomes, windows, traces, runs,
                         string_to_array(bodies, E'\n'))
    RETURNING tenant_id, seq, time)
  INSERT INTO audit_minutes SELECT tenant_id, date_trunc('minute', time), min(seq), max(seq) FROM added GROUP BY 1, 2
  ON CONFLICT (tenant_id, minute) DO UPDATE SET last_seq = excluded.last_seq;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- What goes with new records: each chain's head and checkpoint, the rollups, and when each key was last used.
CREATE FUNCTION advance_chains(checkpoints json, usage json, key_uses json)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  WITH signed AS (SELECT * FROM json_to_recordset(checkpoints) c("tenantId" uuid, seq bigint, hash text, body text)),
    moved AS (UPDATE audit_heads h SET seq = s.seq, hash = s.hash FROM signed s WHERE h.tenant_id = s."tenantId")
  INSERT INTO audit_checkpoints SELECT "tenantId", seq, body FROM signed;

  INSERT INTO audit_usage AS u
  SELECT "tenantId", step, date_trunc(step, start, 'UTC'), principal, server, tool, band,
         sum(calls), sum(refusals), sum(errors), sum(tokens), sum(saved), sum(duration)
  FROM json_to_recordset(usage) r("tenantId" uuid, start timestamptz, principal text, server text, tool text, band integer,
         calls bigint, refusals bigint, errors bigint, tokens bigint, saved bigint, duration bigint),
       unnest(ARRAY['minute', 'hour']) step
  GROUP BY 1, 2, 3, 4, 5, 6, 7
  ON CONFLICT ON CONSTRAINT audit_usage_pkey DO UPDATE SET
    calls = u.calls + excluded.calls, refusals = u.refusals + excluded.refusals, errors = u.errors + excluded.errors,
    tokens = u.tokens + excluded.tokens, saved_tokens = u.saved_tokens + excluded.saved_tokens,
    duration_ms = u.duration_ms + excluded.duration_ms;

  UPDATE keys k SET last_used_at = greatest(k.last_used_at, used.at)
  FROM json_to_recordset(key_uses) used("tenantId" uuid, id uuid, at timestamptz),
    LATERAL (SELECT tenant_id, id FROM keys WHERE (tenant_id, id) = (used."tenantId", used.id) FOR UPDATE SKIP LOCKED) free
  WHERE (k.tenant_id, k.id) = (free.tenant_id, free.id);
  PERFORM set_config('sluice.across', 'off', true);
END $$;
