-- Two leaky buckets for each principal, and for each tenant that has limits. A row keeps what was spent rather than what
-- is left, so that a changed limit holds at once. It has no foreign key, which would make calls wait for a purge.
CREATE TABLE quotas (
  tenant_id   uuid NOT NULL,
  -- The principal's id, or the tenant's.
  account     uuid NOT NULL,
  -- The tenant's version that the limits are from, so that a stale gateway can't put older ones back.
  version     integer NOT NULL,
  call_limit  float8 NOT NULL,
  token_limit float8 NOT NULL,
  calls       float8 NOT NULL DEFAULT 0,
  tokens      float8 NOT NULL DEFAULT 0,
  drained_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- By gateway: {calls, tokens, until}. A lease does not drain, so it is never spent on top of a refilled quota.
  leases      jsonb NOT NULL DEFAULT '{}',
  PRIMARY KEY (tenant_id, account)
) WITH (fillfactor = 50);

CALL seal_off('quotas');

-- A gateway's dealings with some quotas. For each it gives back its lease, says what it has spent, takes as many of the
-- `wanted` calls as are left, and gets a new lease if it `renews`. The waits are those of the next call after these.
CREATE FUNCTION lease_quotas(holder text, lease_ms integer, asks json)
RETURNS TABLE (
  place integer, taken float8, "leasedCalls" float8, "leasedTokens" float8,
  "callLimit" float8, "tokenLimit" float8, "callWaitMs" float8, "tokenWaitMs" float8)
LANGUAGE plpgsql AS $$
DECLARE
  -- A lease is at most this part of a limit: what refills in a second for calls, and in a minute for tokens.
  parts CONSTANT integer := 60;
  -- Less than this is not leased, so a quota that is small or nearly spent is exact.
  least_calls CONSTANT integer := 5;
  least_tokens CONSTANT integer := 1000;
  ask record;
  lease record;
  q quotas;
  moment timestamptz;
  elapsed float8;
  calls_left float8;
  tokens_left float8;
BEGIN
  -- The commit of a call's intent follows, and flushes this one with it.
  PERFORM set_config('synchronous_commit', 'off', true);
  -- Every gateway locks in the same order, so none deadlocks.
  FOR ask IN
    SELECT * FROM json_to_recordset(asks) a(
      place integer, "tenantId" uuid, account uuid, version integer, "callLimit" float8, "tokenLimit" float8,
      calls float8, tokens float8, wanted integer, renews boolean)
    ORDER BY a."tenantId", a.account
  LOOP
    PERFORM set_config('sluice.tenant', ask."tenantId"::text, true);
    SELECT * INTO q FROM quotas WHERE (tenant_id, account) = (ask."tenantId", ask.account) FOR UPDATE;
    IF NOT FOUND THEN
      INSERT INTO quotas (tenant_id, account, version, call_limit, token_limit)
      VALUES (ask."tenantId", ask.account, ask.version, ask."callLimit", ask."tokenLimit")
      ON CONFLICT (tenant_id, account) DO UPDATE SET version = quotas.version RETURNING * INTO q;
    END IF;

    moment := clock_timestamp();
    elapsed := greatest(0, extract(epoch FROM moment - q.drained_at));
    q.calls := greatest(0, q.calls - elapsed * q.call_limit / 60);
    q.tokens := greatest(0, q.tokens - elapsed * q.token_limit / 3600);
    IF ask.version >= q.version THEN
      q.version := ask.version;
      q.call_limit := ask."callLimit";
      q.token_limit := ask."tokenLimit";
    END IF;
    -- Calls that were made under a higher limit cost at most one minute under the new one.
    q.calls := greatest(0, q.calls + least(ask.calls, q.call_limit));
    q.tokens := q.tokens + ask.tokens;

    q.leases := q.leases - holder;
    calls_left := q.call_limit - q.calls;
    tokens_left := q.token_limit - q.tokens;
    FOR lease IN
      -- A lease from before a limit was lowered can no longer be used, so it weighs no more than a new one would.
      SELECT key, least(l.calls, floor(q.call_limit / parts)) AS calls, least(l.tokens, floor(q.token_limit / parts)) AS tokens, l.until
      FROM jsonb_each(q.leases), jsonb_to_record(value) l(calls float8, tokens float8, until timestamptz)
    LOOP
      calls_left := calls_left - lease.calls;
      tokens_left := tokens_left - lease.tokens;
      -- The gateway that held this lease has died, and may have spent all of it.
      IF lease.until < moment THEN
        q.leases := q.leases - lease.key;
        q.calls := q.calls + lease.calls;
        q.tokens := q.tokens + lease.tokens;
      END IF;
    END LOOP;

    -- Tokens are known only after a call, so a call needs just one to be left.
    taken := CASE WHEN tokens_left < 1 THEN 0 ELSE greatest(0, least(ask.wanted, floor(calls_left))) END;
    q.calls := q.calls + taken;
    calls_left := calls_left - taken;

    "leasedTokens" := floor(least(q.token_limit / parts, tokens_left / 4));
    IF NOT ask.renews OR "leasedTokens" < least_tokens THEN "leasedTokens" := 0; END IF;
    "leasedCalls" := floor(least(q.call_limit / parts, calls_left / 4));
    IF "leasedTokens" = 0 OR "leasedCalls" < least_calls THEN "leasedCalls" := 0; END IF;
    IF "leasedTokens" > 0 THEN
      q.leases := q.leases || jsonb_build_object(holder, jsonb_build_object(
        'calls', "leasedCalls", 'tokens', "leasedTokens", 'until', moment + lease_ms * interval '1 ms'));
    END IF;

    UPDATE quotas SET version = q.version, call_limit = q.call_limit, token_limit = q.token_limit,
                      calls = q.calls, tokens = q.tokens, drained_at = moment, leases = q.leases
    WHERE (tenant_id, account) = (q.tenant_id, q.account);

    place := ask.place;
    "callLimit" := q.call_limit;
    "tokenLimit" := q.token_limit;
    "callWaitMs" := greatest(0, (1 - calls_left) * 60000 / q.call_limit);
    "tokenWaitMs" := greatest(0, (1 - tokens_left) * 3600000 / q.token_limit);
    RETURN NEXT;
  END LOOP;
END $$;

-- A quota that has refilled is the same as none. This also clears those of deleted principals.
CREATE FUNCTION forget_refilled_quotas() RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  DELETE FROM quotas WHERE (tenant_id, account) IN (
    SELECT tenant_id, account FROM quotas
    WHERE extract(epoch FROM now() - drained_at) > 3600 + greatest(calls * 60 / call_limit, tokens * 3600 / token_limit)
    FOR UPDATE SKIP LOCKED);
$$;

CREATE OR REPLACE FUNCTION erase_tenant() RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  SELECT set_config('sluice.across', 'on', true);
  DELETE FROM audit_heads WHERE tenant_id = current_tenant();
  DELETE FROM audit_inbox WHERE tenant_id = current_tenant();
  DELETE FROM audit_records WHERE tenant_id = current_tenant();
  DELETE FROM audit_checkpoints WHERE tenant_id = current_tenant();
  DELETE FROM audit_payloads WHERE tenant_id = current_tenant();
  DELETE FROM tenants WHERE id = current_tenant();
  -- Last, so that a gateway which gives back a lease waits for as little of this as possible.
  DELETE FROM quotas WHERE tenant_id = current_tenant();
  SELECT set_config('sluice.across', 'off', true);
$$;
