CREATE TABLE approvals (
  tenant_id       uuid NOT NULL,
  id              uuid NOT NULL,
  principal_id    uuid NOT NULL,
  actor_id        uuid NOT NULL,
  actor           jsonb NOT NULL,
  -- A keyed digest of all that the approval is bound to.
  binding         text NOT NULL,
  server          text NOT NULL,
  tool            text NOT NULL,
  connection      text,
  definition_hash text NOT NULL,
  effect          text NOT NULL,
  outside_server  text,
  -- Encrypted, and erased once the approval has expired.
  arguments       bytea,
  status          text NOT NULL DEFAULT 'pending',
  decided_by      text,
  decided_at      timestamptz(3),
  reason          text,
  -- The admission that was dispatched under it.
  used_by         uuid,
  created_at      timestamptz(3) NOT NULL DEFAULT now(),
  expires_at      timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, id),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

CREATE INDEX ON approvals (tenant_id, binding);
CREATE INDEX ON approvals (tenant_id, principal_id, expires_at);
CREATE INDEX ON approvals (expires_at);
CREATE INDEX ON approvals (expires_at) WHERE arguments IS NOT NULL;

-- When each principal last got something from a server that is marked as outside content.
CREATE TABLE outside_marks (
  tenant_id    uuid NOT NULL,
  principal_id uuid NOT NULL,
  server       text NOT NULL,
  read_at      timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, principal_id),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

-- Copied down the chain, so that revoking a key in the middle hides nobody.
ALTER TABLE keys ADD COLUMN makers uuid[] NOT NULL DEFAULT '{}';

-- Whoever held an invitation could have chosen the password.
ALTER TABLE passwords
  ADD COLUMN invitation_makers uuid[] NOT NULL DEFAULT '{}',
  ADD COLUMN makers uuid[] NOT NULL DEFAULT '{}';

CALL seal_off('approvals');
CALL seal_off('outside_marks');

CREATE FUNCTION tenants_with_expired_approvals(forget_before timestamptz) RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT tenant_id FROM approvals WHERE expires_at <= now() AND arguments IS NOT NULL
  UNION SELECT tenant_id FROM approvals WHERE expires_at < forget_before;
$$;
