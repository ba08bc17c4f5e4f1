CREATE TABLE windows (
  tenant_id      uuid NOT NULL,
  id             uuid NOT NULL,
  -- Null for the operator's.
  principal_id   uuid,
  principal      text NOT NULL,
  owner          text,
  parent_id      uuid,
  -- Every change in a tree of windows locks this row first.
  root_id        uuid NOT NULL,
  -- The ids from the root down to this window.
  path           uuid[] NOT NULL,
  -- Opened by a bound key, so it freezes when a window above it does.
  tethered       boolean NOT NULL,
  stage          text NOT NULL,
  max_tokens     integer NOT NULL,
  max_retrievals integer NOT NULL,
  on_overflow    text NOT NULL,
  tokens         integer NOT NULL DEFAULT 0,
  retrievals     integer NOT NULL DEFAULT 0,
  spent_tokens   bigint NOT NULL DEFAULT 0,
  events         integer NOT NULL DEFAULT 0,
  frozen_code    text,
  frozen_reason  text,
  outside_server text,
  created_at     timestamptz(3) NOT NULL DEFAULT now(),
  used_at        timestamptz(3) NOT NULL DEFAULT now(),
  generation_at  timestamptz(3),
  closed_at      timestamptz(3),
  closed_reason  text,
  PRIMARY KEY (tenant_id, id),
  FOREIGN KEY (tenant_id) REFERENCES tenants ON DELETE CASCADE,
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE,
  FOREIGN KEY (tenant_id, root_id) REFERENCES windows ON DELETE CASCADE,
  CHECK (tokens BETWEEN 0 AND max_tokens AND retrievals BETWEEN 0 AND max_retrievals)
);

CREATE INDEX ON windows (tenant_id, root_id);
CREATE INDEX ON windows (tenant_id, parent_id);
CREATE INDEX ON windows (tenant_id, principal_id, id);
CREATE INDEX ON windows (used_at) WHERE parent_id IS NULL;

CREATE TABLE window_events (
  tenant_id uuid NOT NULL,
  window_id uuid NOT NULL,
  seq       integer NOT NULL,
  time      timestamptz(3) NOT NULL DEFAULT now(),
  kind      text NOT NULL,
  label     text,
  tokens    integer NOT NULL,
  total     integer NOT NULL,
  code      text,
  reason    text,
  admission uuid,
  PRIMARY KEY (tenant_id, window_id, seq),
  FOREIGN KEY (tenant_id, window_id) REFERENCES windows ON DELETE CASCADE
);

CALL seal_off('windows');
CALL seal_off('window_events');

CREATE FUNCTION tenants_with_old_windows(unused_since timestamptz) RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT tenant_id FROM windows WHERE parent_id IS NULL AND used_at < unused_since;
$$;
