-- The people whose first listing had it, and the server's id once its own credentials or a shared account have listed it.
-- Older rows keep NULL, which stands for the server.
ALTER TABLE definitions ADD COLUMN first_listers uuid[];
ALTER TABLE definitions ALTER COLUMN first_listers SET DEFAULT '{}';
