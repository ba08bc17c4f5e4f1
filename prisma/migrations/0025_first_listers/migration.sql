-- The people whose first listing had it, and the server's id once its own credentials or a shared account have listed it.
ALTER TABLE definitions ADD COLUMN first_listers uuid[] NOT NULL DEFAULT '{}';

-- A server that has a verdict has had its first listing. Unlike an UPDATE, this reaches every tenant's rows.
ALTER TABLE definitions ALTER COLUMN first_listers TYPE uuid[]
  USING CASE WHEN verdict IS NULL THEN '{}' ELSE ARRAY[server_id] END;
