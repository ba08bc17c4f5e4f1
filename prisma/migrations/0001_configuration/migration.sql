CREATE TABLE tenants (
  id         uuid PRIMARY KEY,
  name       text COLLATE "C" NOT NULL UNIQUE,
  title      text NOT NULL,
  suspended  boolean NOT NULL DEFAULT false,
  limits     jsonb NOT NULL DEFAULT '{}',
  settings   jsonb NOT NULL DEFAULT '{}',
  version    integer NOT NULL DEFAULT 0,
  data_key   bytea NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE templates (
  name     text COLLATE "C" PRIMARY KEY,
  spec     jsonb NOT NULL,
  secrets  bytea NOT NULL,
  revision integer NOT NULL
);

CREATE TABLE servers (
  tenant_id        uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id               uuid NOT NULL,
  name             text COLLATE "C" NOT NULL,
  parent_id        uuid,
  owner_id         uuid,
  label            text,
  address          jsonb NOT NULL,
  template         text COLLATE "C" REFERENCES templates,
  options          jsonb NOT NULL,
  secrets          bytea NOT NULL,
  revision         integer NOT NULL,
  target_revision  integer NOT NULL,
  catalog_revision integer NOT NULL,
  PRIMARY KEY (tenant_id, id),
  UNIQUE (tenant_id, name),
  FOREIGN KEY (tenant_id, parent_id) REFERENCES servers ON DELETE CASCADE
);

CREATE INDEX ON servers (tenant_id, parent_id);

CREATE TABLE listings (
  tenant_id          uuid NOT NULL,
  server_id          uuid NOT NULL,
  status             text NOT NULL DEFAULT 'indexing',
  error              text,
  warnings           text[] NOT NULL DEFAULT '{}',
  transport          text,
  protocol_version   text,
  announces_changes  boolean NOT NULL DEFAULT false,
  tool_count         integer NOT NULL DEFAULT 0,
  features           text[] NOT NULL DEFAULT '{}',
  listed             text[] NOT NULL DEFAULT '{}',
  digest             text,
  wanted_generation  integer NOT NULL DEFAULT 1,
  indexed_generation integer NOT NULL DEFAULT 0,
  failures           integer NOT NULL DEFAULT 0,
  checked_at         timestamptz(3),
  indexed_at         timestamptz(3),
  due_at             timestamptz(3),
  PRIMARY KEY (tenant_id, server_id),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

CREATE TABLE definitions (
  tenant_id     uuid NOT NULL,
  id            uuid NOT NULL,
  server_id     uuid NOT NULL,
  kind          text NOT NULL DEFAULT 'tool',
  -- For another kind: a prompt's name, or a URI.
  tool          text COLLATE "C" NOT NULL,
  hash          text NOT NULL,
  body          text NOT NULL,
  status        text NOT NULL,
  created_at    timestamptz(3) NOT NULL DEFAULT now(),
  superseded_at timestamptz(3),
  PRIMARY KEY (tenant_id, id),
  UNIQUE (tenant_id, server_id, hash),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

CREATE INDEX ON definitions (tenant_id, server_id, tool);

CREATE TABLE tool_overrides (
  tenant_id uuid NOT NULL,
  server_id uuid NOT NULL,
  tool      text COLLATE "C" NOT NULL,
  spec      jsonb NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, server_id, tool),
  FOREIGN KEY (tenant_id, server_id) REFERENCES servers ON DELETE CASCADE
);

CREATE TABLE removed_tools (
  tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  server     text NOT NULL,
  tool       text NOT NULL,
  name       text NOT NULL,
  effect     text NOT NULL,
  audited    boolean NOT NULL,
  removed_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (tenant_id, server, tool)
);

CREATE TABLE roles (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  name      text COLLATE "C" NOT NULL,
  spec      jsonb NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, name)
);

CREATE TABLE scopes (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  name      text COLLATE "C" NOT NULL,
  spec      jsonb NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, name)
);

CREATE TABLE endpoints (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  name      text COLLATE "C" NOT NULL,
  spec      jsonb NOT NULL,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, name)
);

CREATE TABLE principals (
  tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
  id        uuid NOT NULL,
  name      text COLLATE "C" NOT NULL,
  kind      text NOT NULL,
  email     text,
  roles     text[] NOT NULL,
  disabled  boolean NOT NULL DEFAULT false,
  revision  integer NOT NULL,
  PRIMARY KEY (tenant_id, id),
  UNIQUE (tenant_id, name)
);

ALTER TABLE servers ADD FOREIGN KEY (tenant_id, owner_id) REFERENCES principals ON DELETE CASCADE;

CREATE TABLE keys (
  tenant_id    uuid NOT NULL,
  id           uuid NOT NULL,
  principal_id uuid NOT NULL,
  kind         text NOT NULL DEFAULT 'key',
  -- For a grant: the OAuth client that has it, and the key that its person was signed in with.
  client_id    text,
  parent_id    uuid,
  by_owner     boolean NOT NULL DEFAULT false,
  revoked_tokens jsonb NOT NULL DEFAULT '{}',
  hash         text NOT NULL,
  label        text,
  scoped       boolean NOT NULL,
  scopes       text[] NOT NULL,
  endpoint     text,
  expires_at   timestamptz(3),
  created_at   timestamptz(3) NOT NULL DEFAULT now(),
  created_by   text NOT NULL,
  last_used_at timestamptz(3),
  PRIMARY KEY (tenant_id, id),
  UNIQUE (tenant_id, hash),
  FOREIGN KEY (tenant_id, parent_id) REFERENCES keys ON DELETE CASCADE,
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

CREATE INDEX ON keys (tenant_id, parent_id);

CREATE INDEX ON keys (tenant_id, principal_id);

-- Row security. A transaction sees the tenant that it names in sluice.tenant, and with none named it sees nothing.
CREATE FUNCTION current_tenant() RETURNS uuid LANGUAGE sql STABLE
RETURN nullif(current_setting('sluice.tenant', true), '')::uuid;

-- The second policy is the owner's alone. It lets the SECURITY DEFINER functions work across tenants when the owner is
-- no superuser, and gives the application's role nothing.
CREATE PROCEDURE seal_off(relation regclass, tenant_column name DEFAULT 'tenant_id') LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', relation);
  EXECUTE format('CREATE POLICY own_tenant ON %s USING (%I = current_tenant())', relation, tenant_column);
  EXECUTE format(
    $p$CREATE POLICY across_tenants ON %s TO CURRENT_USER USING (current_setting('sluice.across', true) = 'on')$p$,
    relation);
END $$;

CALL seal_off('tenants', 'id');
CALL seal_off('servers');
CALL seal_off('listings');
CALL seal_off('definitions');
CALL seal_off('tool_overrides');
CALL seal_off('removed_tools');
CALL seal_off('roles');
CALL seal_off('scopes');
CALL seal_off('endpoints');
CALL seal_off('principals');
CALL seal_off('keys');

-- The reads across tenants. Each returns no more than its caller needs.

CREATE FUNCTION find_tenant(wanted text) RETURNS TABLE (id uuid, version integer)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, version FROM tenants WHERE name = wanted;
$$;

CREATE FUNCTION tenant_versions(ids uuid[]) RETURNS TABLE (id uuid, version integer)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, version FROM tenants WHERE id = ANY (ids);
$$;

CREATE FUNCTION list_tenants(after text, most integer)
RETURNS TABLE (id uuid, name text, title text, suspended boolean, limits jsonb, "createdAt" timestamptz)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT id, name, title, suspended, limits, created_at FROM tenants
  WHERE name > after AND id <> '00000000-0000-0000-0000-000000000000' ORDER BY name LIMIT most;
$$;

CREATE FUNCTION tenants_using_template(wanted text) RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT tenant_id FROM servers WHERE template = wanted ORDER BY 1;
$$;

CREATE FUNCTION listings_behind(most integer) RETURNS TABLE ("tenantId" uuid, "serverId" uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT l.tenant_id, l.server_id FROM listings l JOIN tenants t ON t.id = l.tenant_id
  WHERE NOT t.suspended AND (l.wanted_generation > l.indexed_generation OR l.due_at <= now())
  ORDER BY row_number() OVER (PARTITION BY l.tenant_id ORDER BY l.checked_at NULLS FIRST) LIMIT most;
$$;

CREATE FUNCTION listings_to_watch() RETURNS TABLE ("tenantId" uuid, "serverId" uuid, reach text)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT l.tenant_id, l.server_id, concat_ws(' ', s.target_revision, l.transport, l.protocol_version)
  FROM listings l
  JOIN servers s ON (s.tenant_id, s.id) = (l.tenant_id, l.server_id)
  JOIN tenants t ON t.id = l.tenant_id
  WHERE NOT t.suspended AND (l.announces_changes OR l.transport <> 'stateless');
$$;
