import { recordable } from '@sluice/audit';
import { messageOf } from '@sluice/contracts';
import * as oidc from 'openid-client';

const MAX_LENGTH = 600;

/** The provider's own error code and description, if it gave any. */
function saidBy(error: unknown): string | undefined {
  const isAnswer = error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
  const challenge = error instanceof oidc.WWWAuthenticateChallengeError ? error.cause[0]?.parameters : undefined;
  const said = isAnswer ? error : challenge;
  return said?.error && [said.error, said.error_description].filter(Boolean).join(': ');
}

/** Whether the fault is in the provider's own words, which hold nothing about Sluice's network. */
export function isProvidersWord(error: unknown): boolean {
  return Boolean(saidBy(error));
}

/** Why a step failed. The library's own message is the same for many faults, so its causes are added. */
export function providerFault(error: unknown, secrets: readonly string[] = []): string {
  const messages = [];
  for (let each = error; each instanceof Error && messages.length < 3; each = each.cause) {
    messages.push(each.cause instanceof Response ? `${each.message} ${each.cause.status}` : messageOf(each));
  }
  const fault = saidBy(error) || [...new Set(messages)].join(': ') || messageOf(error);
  const masked = secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, '[secret]'), fault);
  return recordable(masked.replaceAll(/\s+/g, ' '), MAX_LENGTH);
}
