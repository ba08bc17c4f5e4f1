-- The script that made a call.
ALTER TABLE audit_records ADD COLUMN run_id text COLLATE "C";

CREATE INDEX ON audit_records (tenant_id, run_id, seq) WHERE run_id IS NOT NULL;
