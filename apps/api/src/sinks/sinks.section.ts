import { SinkOptions, SinkSpec } from '@sluice/contracts';
import { decryptSinkSecrets } from '@sluice/sinks';
import { type ConfigSection, unlessEmpty } from '../writes/config-section.ts';
import type { SinksService } from './sinks.service.ts';

export const sinkSection = (sinks: SinksService): ConfigSection<SinkSpec> => ({
  place: 'sinks.*',
  schema: SinkSpec,
  permission: 'sinks:write',
  secrets: ['headers.*', 'token'],
  hasAddress: true,
  partyOf: ({ type, url }) => [type, URL.parse(url)?.protocol, URL.parse(url)?.host],
  async read({ tx, tenant, keys }) {
    return (await tx.sink.findMany({ where: { tenantId: tenant.id } })).map((row) => {
      const { url, headers, token } = decryptSinkSecrets(keys, row);
      const paused = row.paused || undefined;
      return {
        names: [row.name],
        spec: { ...SinkOptions.parse(row.options), url, paused, headers: unlessEmpty(headers), token },
      };
    });
  },
  put: async (caller, [name], spec) => (await sinks.put(caller, name!, spec)).body.secret,
  remove: (caller, [name]) => sinks.remove(caller, name!),
});
