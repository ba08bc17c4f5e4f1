-- What a session of a client from before 2026-07-28 has asked for since it began. Most never have a row.
CREATE TABLE mcp_sessions (
  tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id           text NOT NULL,
  principal_id uuid NOT NULL,
  log_level    text,
  uris         text[] NOT NULL DEFAULT '{}',
  changed_at   timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, id)
);

CREATE INDEX ON mcp_sessions (tenant_id, principal_id, changed_at);

-- The admissions whose questions have been answered, so that no answer continues a call twice.
CREATE TABLE continuations (
  tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id         uuid NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, id)
);

CREATE INDEX ON continuations (tenant_id, expires_at);

CALL seal_off('mcp_sessions');
CALL seal_off('continuations');
