ALTER TABLE definitions
  -- JSON as text, since an excerpt may hold \u0000.
  ADD COLUMN findings   text NOT NULL DEFAULT '[]',
  -- Outlasts `status`, so that a definition which comes back is judged as it was before.
  ADD COLUMN verdict    text,
  ADD COLUMN decided_by text,
  ADD COLUMN replaces   uuid,
  ADD COLUMN meanwhile  text;

CREATE INDEX ON definitions (tenant_id, server_id) WHERE status IN ('held', 'rejected');

-- While a change waits, `listed` also has the approved version before it. Of those, these may not stand in for it.
ALTER TABLE listings ADD COLUMN suspended text[] NOT NULL DEFAULT '{}';
