-- New sinks default to what most receivers read. Those that exist go on sending what their receivers were set up for.
SELECT set_config('sluice.across', 'on', true);
UPDATE sinks SET options = '{"framing": "octet-counting"}'::jsonb || options WHERE options ->> 'type' = 'syslog';
UPDATE sinks SET options = '{"encoding": "json"}'::jsonb || options WHERE options ->> 'type' = 'otlp';
SELECT set_config('sluice.across', '', true);
