-- While a rolling upgrade lasts, an api of the release before would store a key in the clear, or a command without its
-- confinement, in a tenant that is marked as having neither. It is refused in words that it answers with a 503.
CREATE FUNCTION refuse_older_secrets() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  -- Only Sluice's transactions name a tenant, so a restore is not stopped.
  IF current_tenant() IS NOT NULL AND current_setting('sluice.secrets_format', true) IS DISTINCT FROM '2' THEN
    RAISE 'The database system is upgraded, and takes this change only from the newer Sluice.' USING ERRCODE = 'cannot_connect_now';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER refuse_older_secrets BEFORE INSERT OR UPDATE OF secrets ON templates FOR EACH ROW EXECUTE FUNCTION refuse_older_secrets();
CREATE TRIGGER refuse_older_secrets BEFORE INSERT OR UPDATE OF secrets ON servers FOR EACH ROW EXECUTE FUNCTION refuse_older_secrets();
CREATE TRIGGER refuse_older_secrets BEFORE INSERT OR UPDATE OF secrets ON sinks FOR EACH ROW EXECUTE FUNCTION refuse_older_secrets();
CREATE TRIGGER refuse_older_secrets BEFORE INSERT OR UPDATE OF secrets ON embedders FOR EACH ROW EXECUTE FUNCTION refuse_older_secrets();
