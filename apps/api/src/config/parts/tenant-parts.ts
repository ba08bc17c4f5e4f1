import { Injectable } from '@nestjs/common';
import { EmbedderSpec, SinkOptions, SinkSpec, TenantSettings } from '@sluice/contracts';
import { decryptService } from '@sluice/embeddings';
import { decryptSinkSecrets } from '@sluice/sinks';
import { EmbedderService } from '../../settings/embedder.service.ts';
import { SettingsService } from '../../settings/settings.service.ts';
import { SinksService } from '../../sinks/sinks.service.ts';
import { ALWAYS, part, type Part, unlessEmpty } from '../../writes/config-section.ts';

/** The tenant's settings, and the services that it sends things to. */
@Injectable()
export class TenantParts {
  readonly parts: readonly Part[];

  constructor(settings: SettingsService, sinks: SinksService, embedder: EmbedderService) {
    this.parts = [settingsPart(settings), sinkPart(sinks), embedderPart(embedder)];
  }
}

const settingsPart = (settings: SettingsService) =>
  part<TenantSettings>({
    place: 'settings',
    schema: TenantSettings,
    permission: 'settings:write',
    read: ({ tenant }) => Promise.resolve([{ names: [], spec: TenantSettings.parse(tenant.settings) }]),
    put: (caller, _, spec) => settings.put(caller, spec, ALWAYS),
  });

const sinkPart = (sinks: SinksService) =>
  part<SinkSpec>({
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
    put: async (caller, [name], spec) => (await sinks.put(caller, name!, spec, ALWAYS)).body.secret,
    remove: (caller, [name]) => sinks.remove(caller, name!, ALWAYS),
  });

const embedderPart = (embedder: EmbedderService) =>
  part<EmbedderSpec>({
    place: 'embeddings',
    schema: EmbedderSpec,
    permission: 'settings:write',
    secrets: ['headers.*'],
    hasAddress: true,
    partyOf: ({ url }) => URL.parse(url)?.origin,
    async read({ tx, tenant, keys }) {
      return (await tx.embedder.findMany({ where: { tenantId: tenant.id } })).map((row) => {
        const { url, model, headers } = decryptService(keys, row);
        return { names: [], spec: { url, model, headers: unlessEmpty(headers) } };
      });
    },
    put: (caller, _, spec) => embedder.put(caller, spec, ALWAYS),
    remove: (caller) => embedder.remove(caller, ALWAYS),
  });
