import { asObject, asString, type JsonObject } from '@sluice/protocol';

/** Slack says whose token it is where the type belongs. */
const BEARER = /^(bearer|user|bot)?$/i;

/**
 * Respells a token endpoint's answer as RFC 6749 has it, which is all that the library reads. The ID token is dropped
 * unless it is wanted, since the library would refuse a good access token for a flaw in it.
 */
export async function standardTokenAnswer(response: Response, wantsIdToken: boolean): Promise<Response> {
  if (response.status >= 500 || response.status === 429) return new Response(null, { status: response.status });
  const body = parse(await response.clone().text());
  const nonce = response.headers.get('dpop-nonce');
  const headers = nonce === null ? undefined : { 'dpop-nonce': nonce };
  const error = textOf(body.error) ?? textOf(asObject(body.error).code);
  if (error)
    return Response.json({ error, error_description: textOf(body.error_description) }, { status: 400, headers });
  if (!response.ok) return response;

  // Slack puts a person's token here, beside that of the app's bot.
  const given = textOf(asObject(body.authed_user).access_token) ? asObject(body.authed_user) : body;
  const type = textOf(given.token_type) ?? '';
  const seconds = Number(given.expires_in);
  const standard = {
    access_token: given.access_token,
    token_type: BEARER.test(type) ? 'Bearer' : type,
    expires_in: Number.isFinite(seconds) && seconds > 0 ? seconds : undefined,
    refresh_token: textOf(given.refresh_token),
    scope: Array.isArray(given.scope) ? given.scope.join(' ') : textOf(given.scope),
    id_token: wantsIdToken ? textOf(given.id_token) : undefined,
    issued_token_type: textOf(given.issued_token_type),
  };
  return Response.json(standard, { headers });
}

/** Some issuers answer with a form, whatever was asked for, and many give the wrong media type. */
function parse(text: string): JsonObject {
  try {
    return asObject(JSON.parse(text));
  } catch {
    return Object.fromEntries(new URLSearchParams(text));
  }
}

function textOf(value: unknown): string | undefined {
  return asString(value) || undefined;
}
