-- A browser's sign-in to the console, or a one-time link to one. It stands for a key, or for the operator's token, and
-- lasts no longer than that does.
CREATE TABLE sessions (
  tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  hash         text NOT NULL,
  is_link      boolean NOT NULL,
  key_id       uuid,
  token_digest text,
  expires_at   timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, hash),
  FOREIGN KEY (tenant_id, key_id) REFERENCES keys ON DELETE CASCADE
);

CALL seal_off('sessions');
