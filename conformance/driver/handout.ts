import type { JsonObject } from '@sluice/protocol';

export interface ToolCall {
  readonly name: string;
  readonly arguments: JsonObject;
}

/** What a server's owner might tell a user beside its URL. */
interface Context {
  readonly name?: string;
  readonly client_id?: string;
  readonly private_key_pem?: string;
  readonly signing_algorithm?: string;
  readonly client_secret?: string;
  readonly valid_jwt?: string;
  readonly idp_issuer?: string;
  readonly idp_client_id?: string;
  readonly idp_id_token?: string;
  readonly toolCalls?: readonly ToolCall[];
}

function grantOf(context: Context): string {
  if (context.valid_jwt) return 'jwt_bearer';
  if (context.idp_id_token) return 'enterprise';
  // Only the scenario's name says what kind of client the credentials are for.
  return context.name?.includes('client-credentials') ? 'client_credentials' : 'authorization_code';
}

export function readHandout() {
  const { CONFORMANCE_SLUICE_URL, CONFORMANCE_OPERATOR_TOKEN, MCP_CONFORMANCE_CONTEXT = '{}' } = process.env;
  const context = JSON.parse(MCP_CONFORMANCE_CONTEXT) as Context;
  return {
    serverUrl: process.argv.at(-1)!,
    sluiceUrl: CONFORMANCE_SLUICE_URL!,
    operatorToken: CONFORMANCE_OPERATOR_TOKEN!,
    oauth: {
      grant: grantOf(context),
      clientId: context.client_id,
      clientSecret: context.client_secret,
      privateKey: context.private_key_pem,
      signingAlgorithm: context.signing_algorithm,
      assertion: context.valid_jwt,
      identityProvider: context.idp_issuer && { issuer: context.idp_issuer, clientId: context.idp_client_id },
      idToken: context.idp_id_token,
    },
    toolCalls: context.toolCalls,
  };
}
