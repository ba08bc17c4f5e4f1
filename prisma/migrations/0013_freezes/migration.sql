-- A freeze is kept by name, so deleting a server or a principal and making it again does not lift it.
CREATE TABLE freezes (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  path      text COLLATE "C" NOT NULL,
  spec      jsonb NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, path)
);

CALL seal_off('freezes');
