-- The issuer whose JWTs a tenant accepts at its MCP URL. Nothing here is secret.
CREATE TABLE trusted_issuers (
  tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
  spec      jsonb NOT NULL,
  jwks_url  text NOT NULL,
  revision  integer NOT NULL
);

CALL seal_off('trusted_issuers');
