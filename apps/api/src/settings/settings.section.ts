import { TenantSettings } from '@sluice/contracts';
import type { ConfigSection } from '../writes/config-section.ts';
import type { SettingsService } from './settings.service.ts';

export const settingsSection = (settings: SettingsService): ConfigSection<TenantSettings> => ({
  place: 'settings',
  schema: TenantSettings,
  permission: 'settings:write',
  read: ({ tenant }) => Promise.resolve([{ names: [], spec: TenantSettings.parse(tenant.settings) }]),
  put: (caller, _, spec) => settings.put(caller, spec),
});
