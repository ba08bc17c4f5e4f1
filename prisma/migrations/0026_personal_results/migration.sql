-- It may have come through a personal account, so a key that can't use that account can't read it.
ALTER TABLE stored_results ADD COLUMN personal boolean NOT NULL DEFAULT false;
