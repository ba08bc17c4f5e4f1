/**
 * The leaky buckets of `Quota` in `libs/ledger`, for a batch of steps at once, on Redis's clock.
 *
 * KEYS are the quotas. ARGV[1] is a JSON list of steps, each `[checked, calls, tokens, ...accounts]`, where an account is
 * `[place in KEYS, callsPerMinute, tokensPerHour]` and a rate of 0 is no limit. A checked step charges all of its accounts
 * or none. The answer lists those that were refused, as `[step, account, rate, retryAfterMs]`, counted from 0.
 */
export const QUOTA_SCRIPT = `
local PERIOD_MS = { 60000, 3600000 }
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local quotas, refused = {}, {}

local function open(account)
  local quota = quotas[account[1]]
  if not quota then
    local stored = redis.call('HMGET', KEYS[account[1]], 'calls', 'tokens', 'at')
    local elapsed = math.max(0, now - (tonumber(stored[3]) or now))
    quota = { spent = {} }
    for rate = 1, 2 do
      quota.spent[rate] = math.max(0, (tonumber(stored[rate]) or 0) - elapsed * account[rate + 1] / PERIOD_MS[rate])
    end
    quotas[account[1]] = quota
  end
  quota.limits = { account[2], account[3] }
  return quota
end

local function shortage(quota)
  local short, longest = nil, 0
  for rate, limit in ipairs(quota.limits) do
    local wait = limit > 0 and math.ceil((quota.spent[rate] + 1 - limit) * PERIOD_MS[rate] / limit) or 0
    if wait > longest then short, longest = rate, wait end
  end
  return short, longest
end

for index, step in ipairs(cjson.decode(ARGV[1])) do
  local opened, refusal = {}, nil
  for place = 4, #step do
    opened[place - 3] = open(step[place])
    if step[1] then
      local rate, wait = shortage(opened[place - 3])
      if rate and (not refusal or wait > refusal[4]) then refusal = { index - 1, place - 4, rate - 1, wait } end
    end
  end
  if refusal then
    refused[#refused + 1] = refusal
  else
    for _, quota in ipairs(opened) do
      for rate, limit in ipairs(quota.limits) do
        quota.spent[rate] = limit > 0 and math.max(0, quota.spent[rate] + step[rate + 1]) or 0
      end
    end
  end
end

-- A quota that has refilled is the same as none, so its key lives until then.
for place, quota in pairs(quotas) do
  local life = 0
  for rate, limit in ipairs(quota.limits) do
    if limit > 0 then life = math.max(life, quota.spent[rate] * PERIOD_MS[rate] / limit) end
  end
  redis.call('HSET', KEYS[place], 'calls', quota.spent[1], 'tokens', quota.spent[2], 'at', now)
  redis.call('PEXPIRE', KEYS[place], string.format('%.0f', life + 1000))
end
return refused
`;
