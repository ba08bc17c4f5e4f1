import { asObject, asString, type HeaderParam, mirrors, paramHeaders, RPC_ERROR } from '@sluice/protocol';
import { listingOf } from '@sluice/tool-lists';
import { HttpError } from '../http/http-error.ts';
import type { RequestContext } from '../model/request-context.ts';

/**
 * A proxy in front may have acted on an `Mcp-Param-*` header, so one that differs from the body is refused, and the
 * client then lists again. A client whose list is collapsed was shown no schema to take a header from, and may leave it out.
 * So may a page of an allowed origin, since the official client sends none from a browser.
 */
export function checkParamHeaders(name: string, context: RequestContext): Promise<void> | undefined {
  const params = context.client.modern && context.caller.view.find(name)?.definition.headerParams;
  return params && params.length > 0 ? requireMirrored(params, context) : undefined;
}

async function requireMirrored(
  params: readonly HeaderParam[],
  { request, caller, client }: RequestContext,
): Promise<void> {
  const mayOmit = async () =>
    caller.snapshot.settings.allowedOrigins.includes(client.headers.origin ?? '') || listingOf(caller).collapses();
  for (const param of params) {
    const sent = asString(client.headers[param.header]);
    const due = Object.keys(paramHeaders([param], asObject(request.params.arguments))).length > 0;
    if (sent === undefined ? !due || (await mayOmit()) : mirrors(sent, param, request.params.arguments)) continue;
    const error = { code: RPC_ERROR.headerMismatch, message: `${param.header} is missing, or differs from the body.` };
    throw new HttpError(400, error, request.id);
  }
}
