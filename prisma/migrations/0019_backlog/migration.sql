ALTER TABLE audit_inbox ADD written_at timestamptz(3) NOT NULL DEFAULT now();

-- For /metrics, which anyone may read: totals of the installation, and nothing of one tenant. A sink that is paused is
-- behind on purpose, and one that has stopped would hide the lag of all others until somebody mends it.
CREATE FUNCTION backlog() RETURNS TABLE (
  unsealed float8, "sealingLagSeconds" float8, undelivered float8, "sinkLagSeconds" float8, "failingSinks" float8)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT * FROM
    (SELECT count(*)::float8, greatest(extract(epoch FROM now() - min(written_at)), 0)::float8 FROM audit_inbox) sealing,
    (SELECT coalesce(sum(h.seq - s.delivered_seq), 0)::float8, greatest(extract(epoch FROM now() - min(next.time)), 0)::float8
     FROM sinks s JOIN audit_heads h USING (tenant_id),
       LATERAL (SELECT r.time FROM audit_records r
                WHERE r.tenant_id = s.tenant_id AND r.seq > s.delivered_seq ORDER BY r.seq LIMIT 1) next
     WHERE h.seq > s.delivered_seq AND NOT s.paused AND NOT s.stopped AND s.starts_at IS NULL) delivery,
    (SELECT count(*)::float8 FROM sinks WHERE NOT paused AND (stopped OR failures > 0)) failing;
$$;
