CREATE TABLE variants (
  tenant_id uuid NOT NULL,
  server_id uuid NOT NULL,
  name      text COLLATE "C" NOT NULL,
  spec      text NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, server_id, name),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

ALTER TABLE removed_tools ADD variant_of text;

CREATE TABLE embedders (
  tenant_id        uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
  url              text NOT NULL,
  model            text NOT NULL,
  secrets          bytea NOT NULL,
  revision         integer NOT NULL,
  embedded_version integer NOT NULL DEFAULT 0,
  error            text,
  retry_at         timestamptz(3)
);

CREATE TABLE embeddings (
  tenant_id uuid NOT NULL REFERENCES embedders ON DELETE CASCADE,
  key       text NOT NULL,
  vector    bytea NOT NULL,
  PRIMARY KEY (tenant_id, key)
);

CALL seal_off('variants');
CALL seal_off('embedders');
CALL seal_off('embeddings');

CREATE FUNCTION tenants_to_embed() RETURNS TABLE (id uuid, name text)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT t.id, t.name FROM embedders e JOIN tenants t ON t.id = e.tenant_id
  WHERE NOT t.suspended AND e.embedded_version < t.version AND (e.retry_at IS NULL OR e.retry_at <= now());
$$;
