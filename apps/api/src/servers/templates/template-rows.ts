import { type Template, TemplateSpec } from '@sluice/contracts';
import type { TemplateRow } from '@sluice/database';
import { unpinnedWarnings } from '@sluice/scan';
import { type Keyring, maskArguments } from '@sluice/secrets';

export type OpenTemplate = TemplateSpec & Required<Pick<TemplateSpec, 'env'>> & { readonly name: string };

type TemplateSecrets = Pick<OpenTemplate, 'args' | 'env'>;

export function sealTemplate(keyring: Keyring, { name, env, args, ...spec }: OpenTemplate) {
  const secrets = keyring
    .installationKey('templates')
    .seal(JSON.stringify({ args, env } satisfies TemplateSecrets), name);
  return { spec: { ...spec, args: maskArguments(args) }, secrets };
}

export function openTemplate(keyring: Keyring, { name, spec, secrets }: TemplateRow): OpenTemplate {
  const opened = JSON.parse(keyring.installationKey('templates').open(secrets, name).toString()) as TemplateSecrets;
  return { name, ...TemplateSpec.parse(spec), ...opened };
}

export function presentTemplate({ env, ...spec }: OpenTemplate): Template {
  const args = maskArguments(spec.args);
  return { ...spec, args, secretNames: Object.keys(env), warnings: unpinnedWarnings(spec.command, args) };
}
