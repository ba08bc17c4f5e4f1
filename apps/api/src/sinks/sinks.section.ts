import { SINK_CREDENTIALS, SinkOptions, SinkSpec } from '@sluice/contracts';
import { credentialsOf, decryptSinkSecrets } from '@sluice/sinks';
import { type ConfigSection, unlessEmpty } from '../writes/config-section.ts';
import { trustOf } from './sink-secrets.ts';
import type { SinksService } from './sinks.service.ts';

export const sinkSection = (sinks: SinksService): ConfigSection<SinkSpec> => ({
  place: 'sinks.*',
  schema: SinkSpec,
  permission: 'sinks:write',
  secrets: ['headers.*', ...SINK_CREDENTIALS],
  hasAddress: true,
  partyOf: (spec) => [spec.type, URL.parse(spec.url)?.protocol, URL.parse(spec.url)?.host, trustOf(spec)],
  async read({ tx, tenant, keys }) {
    return (await tx.sink.findMany({ where: { tenantId: tenant.id } })).map((row) => {
      const secrets = decryptSinkSecrets(keys, row);
      const { url, headers } = secrets;
      const paused = row.paused || undefined;
      return {
        names: [row.name],
        spec: {
          ...SinkOptions.parse(row.options),
          url,
          paused,
          headers: unlessEmpty(headers),
          ...credentialsOf(secrets),
        },
      };
    });
  },
  put: async (caller, [name], spec) => (await sinks.put(caller, name!, spec)).body.secret,
  remove: (caller, [name]) => sinks.remove(caller, name!),
});
