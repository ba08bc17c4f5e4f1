-- The text of results that were too big to return whole.
CREATE TABLE stored_results (
  tenant_id    uuid NOT NULL,
  handle       text NOT NULL,
  principal_id uuid NOT NULL,
  admission_id uuid NOT NULL,
  -- Where the text came from, since their freezes and marks hold for every page.
  servers      text[] NOT NULL,
  length       integer NOT NULL,
  bytes        integer NOT NULL,
  expires_at   timestamptz(3) NOT NULL,
  PRIMARY KEY (tenant_id, handle),
  FOREIGN KEY (tenant_id, principal_id) REFERENCES principals ON DELETE CASCADE
);

CREATE INDEX ON stored_results (tenant_id, principal_id, expires_at);
CREATE INDEX ON stored_results (expires_at);

-- Encrypted one by one, so that reading a page costs the same in a result of any size.
CREATE TABLE stored_result_pieces (
  tenant_id uuid NOT NULL,
  handle    text NOT NULL,
  position  integer NOT NULL,
  sealed    bytea NOT NULL,
  PRIMARY KEY (tenant_id, handle, position),
  FOREIGN KEY (tenant_id, handle) REFERENCES stored_results ON DELETE CASCADE
);

-- Ciphertext does not compress.
ALTER TABLE stored_result_pieces ALTER COLUMN sealed SET STORAGE EXTERNAL;

CALL seal_off('stored_results');
CALL seal_off('stored_result_pieces');

CREATE FUNCTION tenants_with_expired_results() RETURNS TABLE (id uuid)
LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  SELECT DISTINCT tenant_id FROM stored_results WHERE expires_at <= now();
$$;
