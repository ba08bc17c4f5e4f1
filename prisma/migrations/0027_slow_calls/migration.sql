-- Calls that go on after their caller was answered with a handle.
CREATE TABLE slow_calls (
  tenant_id     uuid NOT NULL,
  handle        text NOT NULL,
  principal_id  uuid NOT NULL,
  admission_id  uuid NOT NULL,
  -- A digest of the caller, the tool and the arguments, by which a repeat of the call finds it.
  binding       text NOT NULL,
  server        text NOT NULL,
  personal      boolean NOT NULL,
  started_at    timestamptz(3) NOT NULL,
  -- The gateway that holds the call renews this, so an old value means that the gateway is gone.
  heard_at      timestamptz(3) NOT NULL,
  cancelled     boolean NOT NULL DEFAULT false,
  ended_at      timestamptz(3),
  -- The handle of the answer in stored_results, which may make way for newer ones.
  result        text,
  -- Until then a repeat gets this call's answer. It is null once the caller has had the answer.
  awaited_until timestamptz(3),
  expires_at    timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, handle),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

CREATE INDEX ON slow_calls (tenant_id, principal_id, binding);
CREATE INDEX ON slow_calls (awaited_until);
CREATE INDEX ON slow_calls (expires_at);

CALL seal_off('slow_calls');

CREATE FUNCTION principals_with_slow_calls() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT principal_id FROM slow_calls WHERE awaited_until > now();
$$;

CREATE OR REPLACE FUNCTION tenants_with_expired_results() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT tenant_id FROM stored_results WHERE expires_at <= now()
  UNION SELECT tenant_id FROM slow_calls WHERE expires_at <= now();
$$;
