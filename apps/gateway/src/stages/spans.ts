import type { Route } from '@sluice/mcp-client';
import { asObject, stringifyJson } from '@sluice/protocol';
import type { Span, Tracer } from '@sluice/telemetry';
import { recordableName } from '../audit/without-credentials.ts';
import type { ForwardPlan } from '../call/call.ts';
import type { RequestContext } from '../model/request-context.ts';

export function serverSpan(
  tracer: Tracer,
  { request, caller, client }: Pick<RequestContext, 'request' | 'caller' | 'client'>,
): Span {
  const { id, method, params } = request;
  const attributes = {
    'jsonrpc.request.id': typeof id === 'string' ? id : stringifyJson(id),
    'mcp.protocol.version': client.version,
    'mcp.session.id': client.sessionId,
    'network.transport': 'tcp',
    'network.protocol.name': 'http',
    'client.address': caller.info.sourceIp,
    'sluice.tenant': caller.snapshot.name,
    'sluice.request.id': caller.info.requestId,
  };
  const target = typeof params.name === 'string' ? recordableName(caller, params.name) : undefined;
  return tracer.serve({ method, target, attributes }, asObject(params._meta), client.headers);
}

/** The span has only the URL's host and the port, since the rest may hold a secret. A bridge's are not the server's. */
export function clientSpan(parent: Span, { server, method, params }: ForwardPlan, route: Route): Span {
  const { hostname, port, protocol } = route.url;
  const direct = !route.ticket && {
    'mcp.protocol.version': route.protocolVersion,
    'network.transport': 'tcp',
    'server.address': hostname,
    'server.port': Number(port) || (protocol === 'https:' ? 443 : 80),
  };
  return parent.child('client', {
    method,
    target: params.name,
    attributes: { 'sluice.server': server.name, ...direct },
  });
}
