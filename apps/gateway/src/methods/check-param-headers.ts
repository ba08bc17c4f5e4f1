import { asObject, asString, mirrors, paramHeaders, RPC_ERROR } from '@sluice/protocol';
import { listingOf } from '@sluice/tool-lists';
import { HttpError } from '../http/http-error.ts';
import type { RequestContext } from '../model/request-context.ts';

/**
 * A proxy in front may have acted on an `Mcp-Param-*` header, so one that differs from the body is refused, and the
 * client then lists again. A client whose list is collapsed was shown no schema to take a header from, and may leave it out.
 * So may a page of an allowed origin, since the official client sends none from a browser.
 */
export function checkParamHeaders(name: string, { request, caller, client }: RequestContext): void {
  if (!client.modern) return;
  const mayOmit = () =>
    caller.snapshot.settings.allowedOrigins.includes(client.headers.origin ?? '') || listingOf(caller).collapsed;
  for (const param of caller.view.find(name)?.definition.headerParams ?? []) {
    const sent = asString(client.headers[param.header]);
    const due = Object.keys(paramHeaders([param], asObject(request.params.arguments))).length > 0;
    if (sent === undefined ? !due || mayOmit() : mirrors(sent, param, request.params.arguments)) continue;
    const error = { code: RPC_ERROR.headerMismatch, message: `${param.header} is missing, or differs from the body.` };
    throw new HttpError(400, error, request.id);
  }
}
