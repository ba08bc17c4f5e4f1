CREATE TABLE sinks (
  tenant_id     uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id            uuid NOT NULL,
  name          text COLLATE "C" NOT NULL,
  options       jsonb NOT NULL,
  secrets       bytea NOT NULL,
  paused        boolean NOT NULL DEFAULT false,
  revision      integer NOT NULL,
  epoch         integer NOT NULL DEFAULT 0,
  starts_at     timestamptz(3),
  delivered_seq bigint NOT NULL,
  offered_seq   bigint,
  delivered_at  timestamptz(3),
  stopped       boolean NOT NULL DEFAULT false,
  failures      integer NOT NULL DEFAULT 0,
  retry_at      timestamptz(3),
  last_error    text,
  last_error_at timestamptz(3),
  lagging_since timestamptz(3),
  behind        boolean NOT NULL DEFAULT false,
  PRIMARY KEY (tenant_id, id),
  UNIQUE (tenant_id, name)
);

CREATE TABLE sink_rejections (
  tenant_id   uuid NOT NULL,
  sink_id     uuid NOT NULL,
  seq         bigint NOT NULL,
  record_id   uuid NOT NULL,
  kind        text NOT NULL,
  reason      text NOT NULL,
  rejected_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, sink_id, seq),
  FOREIGN KEY (tenant_id, sink_id) REFERENCES sinks ON DELETE CASCADE
);

CALL seal_off('sinks');
CALL seal_off('sink_rejections');

-- A suspended tenant's sinks are served too: its SIEM must hear of the suspension.
CREATE FUNCTION sinks_due() RETURNS TABLE ("tenantId" uuid, "sinkId" uuid, failing boolean)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT s.tenant_id, s.id, s.failures > 0 FROM sinks s JOIN audit_heads h USING (tenant_id)
  WHERE h.seq > s.delivered_seq AND NOT s.paused AND NOT s.stopped AND (s.retry_at IS NULL OR s.retry_at <= now())
  ORDER BY s.retry_at NULLS FIRST;
$$;
