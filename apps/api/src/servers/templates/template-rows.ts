import { type Template, TemplateSpec } from '@sluice/contracts';
import type { TemplateRow } from '@sluice/database';
import { unpinnedWarnings } from '@sluice/scan';
import type { Keyring } from '@sluice/secrets';

export type OpenTemplate = TemplateSpec & Required<Pick<TemplateSpec, 'env'>>;

export function sealTemplate(keyring: Keyring, name: string, { env, ...spec }: OpenTemplate) {
  return { spec, secrets: keyring.installationKey('templates').seal(JSON.stringify(env), name) };
}

export function openTemplate(keyring: Keyring, { name, spec, secrets }: TemplateRow): OpenTemplate {
  const env = JSON.parse(keyring.installationKey('templates').open(secrets, name).toString()) as Record<string, string>;
  return { ...TemplateSpec.parse(spec), env };
}

export function presentTemplate(name: string, { env, ...spec }: OpenTemplate): Template {
  return { name, ...spec, secretNames: Object.keys(env), warnings: unpinnedWarnings(spec.command, spec.args) };
}
