-- Apart from `servers`, so that a refresh changes nothing that a gateway's snapshot holds.
CREATE TABLE connection_tokens (
  tenant_id  uuid NOT NULL,
  server_id  uuid NOT NULL,
  sealed     bytea NOT NULL,
  -- Of the one sign-in that may be under way.
  state_hash text,
  PRIMARY KEY (tenant_id, server_id),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

CREATE UNIQUE INDEX ON connection_tokens (tenant_id, state_hash);

-- Who Sluice is to a server's authorization server: as an administrator set it, or as Sluice registered itself.
CREATE TABLE upstream_clients (
  tenant_id uuid NOT NULL,
  server_id uuid NOT NULL,
  source    text NOT NULL,
  sealed    bytea NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, server_id, source),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

ALTER TABLE listings ADD COLUMN wants_oauth boolean NOT NULL DEFAULT false;

CALL seal_off('connection_tokens');
CALL seal_off('upstream_clients');
