-- Locks are taken in the order in which a sealer takes them, and that which a gateway needs comes last.

-- The tag shows that a sealer put the head where it is. A checkpoint is signed from it when somebody asks for one.
ALTER TABLE audit_heads ADD tag text, SET (fillfactor = 50);

-- `audit_terms` serves these filters. Only `id` and `trace_id`, which differ from record to record, keep an index.
DROP INDEX audit_records_tenant_id_actor_seq_idx, audit_records_tenant_id_server_seq_idx, audit_records_tenant_id_tool_seq_idx,
  audit_records_tenant_id_kind_seq_idx, audit_records_tenant_id_seq_idx, audit_records_tenant_id_code_seq_idx,
  audit_records_tenant_id_outcome_seq_idx, audit_records_tenant_id_window_id_seq_idx, audit_records_tenant_id_run_id_seq_idx;

-- A commit that a gateway has given up on may still go through, and its intent then comes after its outcome, which waits here.
CREATE TABLE audit_stray_outcomes (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id        uuid NOT NULL,
  came_at   timestamptz(3) NOT NULL DEFAULT now(),
  outcome   text NOT NULL,
  PRIMARY KEY (tenant_id, id)
);

CALL seal_off('audit_stray_outcomes');

ALTER TABLE audit_writers
  -- The gateway has written the outcome of every call that it knows to have ended by this time, on its own clock.
  ADD settled_at timestamptz(3),
  -- When a sealer last found that the gateway, though silent, held its lock.
  ADD held_at    timestamptz(3);

-- A gateway's session holds this lock, which takes no work from its event loop. The first key is "slui" in ASCII.
CREATE FUNCTION hold_writer_lock(writer uuid) RETURNS void LANGUAGE sql
RETURN pg_advisory_lock_shared(1936487785, uuid_hash(writer) & 2147483647);

-- A gateway lives for 10 s after its last sign of life, which leaves it time to make a new connection. While it lives, it has
-- abandoned an intent only if it says that it has nothing more to write for that deadline.
CREATE OR REPLACE FUNCTION is_abandoned(writer uuid, deadline timestamptz) RETURNS boolean LANGUAGE sql STABLE
RETURN pg_postmaster_start_time() < now() - interval '10 seconds' AND NOT EXISTS (
  SELECT FROM audit_writers WHERE id = writer AND greatest(seen_at, held_at) > now() - interval '10 seconds'
    AND deadline >= coalesce(settled_at, seen_at));

-- A silent gateway's lock counts for a minute only, since a proxy may keep the session of one that is gone. Until the inbox is
-- vacuumed nearly all of it is dead rows, which only its index can skip.
CREATE OR REPLACE FUNCTION tenants_to_seal() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
  UPDATE audit_writers w SET held_at = now()
  WHERE seen_at > now() - interval '1 minute' AND greatest(seen_at, held_at) < now() - interval '3 seconds'
    AND (uuid_hash(w.id) & 2147483647)::oid IN (
      SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND classid = 1936487785 AND objsubid = 2);
  SELECT set_config('sluice.across', 'on', true);
  SELECT tenant_id FROM audit_inbox
  UNION SELECT tenant_id FROM audit_intents WHERE is_abandoned(writer_id, deadline);
$$;

-- Takes the records as columns, and their bodies as the lines of one string. In FROM, unnest would copy each column first.
CREATE OR REPLACE FUNCTION add_records(
  tenant_ids uuid[], seqs bigint[], ids uuid[], times timestamptz[], kinds text[], actors text[], servers text[], tools text[],
  decisions text[], codes text[], outcomes text[], windows text[], traces text[], runs text[], bodies text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  INSERT INTO audit_records (tenant_id, seq, id, time, kind, actor, server, tool, decision, code, outcome, window_id, trace_id, run_id, body)
  SELECT unnest(tenant_ids), unnest(seqs), unnest(ids), unnest(times), unnest(kinds), unnest(actors), unnest(servers),
         unnest(tools), unnest(decisions), unnest(codes), unnest(outcomes), unnest(windows), unnest(traces), unnest(runs),
         string_to_table(bodies, E'\n');

  INSERT INTO audit_minutes SELECT tenant_id, date_bin('1 minute', time, 'epoch'), min(seq), max(seq)
  FROM (SELECT unnest(tenant_ids), unnest(seqs), unnest(times)) added (tenant_id, seq, time) GROUP BY 1, 2
  ON CONFLICT (tenant_id, minute) DO UPDATE SET last_seq = excluded.last_seq;
  PERFORM set_config('sluice.across', 'off', true);
END $$;

-- What goes with new records: each chain's head, the terms of the segments that are now full, the rollups, and when each key
-- was last used. A head comes with a tag, or with the `body` of its checkpoint.
CREATE OR REPLACE FUNCTION advance_chains(checkpoints json, usage json, key_uses json)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
  filled record;
BEGIN
  PERFORM set_config('sluice.across', 'on', true);
  FOR filled IN
    WITH head AS (SELECT * FROM json_to_recordset(checkpoints) c("tenantId" uuid, after bigint, seq bigint, hash text, tag text, body text)),
      moved AS (UPDATE audit_heads h SET seq = head.seq, hash = head.hash, tag = head.tag FROM head WHERE h.tenant_id = head."tenantId"),
      signed AS (INSERT INTO audit_checkpoints SELECT "tenantId", seq, body FROM head WHERE body IS NOT NULL)
    SELECT "tenantId", seq FROM head WHERE (after + 1) / 1024 IS DISTINCT FROM (seq + 1) / 1024
  LOOP
    PERFORM index_records(filled."tenantId", filled.seq);
  END LOOP;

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

  -- As in REST, a key's last use is precise to a minute.
  UPDATE keys k SET last_used_at = greatest(k.last_used_at, used.at)
  FROM json_to_recordset(key_uses) used("tenantId" uuid, id uuid, at timestamptz),
    LATERAL (SELECT tenant_id, id FROM keys WHERE (tenant_id, id) = (used."tenantId", used.id)
             AND (last_used_at IS NULL OR last_used_at < used.at - interval '1 minute') FOR UPDATE SKIP LOCKED) free
  WHERE (k.tenant_id, k.id) = (free.tenant_id, free.id);
  PERFORM set_config('sluice.across', 'off', true);
END $$;
