-- Okta and Entra give one person several subjects, and name the person in another claim.
ALTER TABLE identities ADD COLUMN person_id text COLLATE "C";
CREATE INDEX ON identities (tenant_id, person_id);
CREATE INDEX ON identities (tenant_id, subject);

-- The subject that the refresh token is about. Null where it is the identity's.
ALTER TABLE confirmations ADD COLUMN subject text COLLATE "C";
