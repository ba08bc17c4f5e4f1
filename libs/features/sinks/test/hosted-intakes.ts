import { gunzipSync } from 'node:zlib';
import type { Received } from './mock-receiver.ts';

const MB = 1_000_000;

/** Datadog's logs API by its documentation. It answers 202 to logs that it then drops or cuts, so only `logs` tells. */
export function datadogIntake(apiKey: string) {
  const logs = [];
  function reply({ method, path, headers, bytes }: Received) {
    if (method !== 'POST' || path !== '/api/v2/logs') return [404];
    if (headers['dd-api-key'] !== apiKey)
      return [403, { errors: [{ title: 'Forbidden', detail: headers['dd-api-key'] }] }];
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes;
    const entries = JSON.parse(body.toString());
    if (headers['content-type'] !== 'application/json' || !entries.every(({ message }) => typeof message === 'string'))
      return [400];
    if (body.length > 5 * MB || entries.length > 1000) return [413];
    const isWhole = (log) => Buffer.byteLength(JSON.stringify(log)) <= MB;
    logs.push(...entries.filter((log) => isWhole(log) && Date.now() - log.timestamp <= 18 * 3_600_000));
    return [202, {}];
  }
  return { logs, reply };
}

export const AZURE = {
  ruleId: `dcr-${'0a'.repeat(16)}`,
  stream: 'Custom-Sluice_CL',
  directoryId: '11111111-2222-4333-8444-555555555555',
  clientId: '66666666-7777-4888-8999-000000000000',
  clientSecret: 'Zx8~se+cr&et',
};

const RESERVED_COLUMNS = /^(id|type|tenantid|title|uniqueid|resource(id|name|type)?|subscriptionid)$/i;

/** Entra's token endpoint and the Logs Ingestion API by their documentation. A field of over 64 KB is cut, with a 204. */
export function azureIntake() {
  const azure = { rows: [], tokens: [], issued: 0, reply };
  const failure = (status, code, message = code) => [status, { error: { code, message } }];

  function giveToken({ headers, body }: Received) {
    const form = Object.fromEntries(new URLSearchParams(body));
    const isWellFormed =
      headers['content-type'].startsWith('application/x-www-form-urlencoded') &&
      form.grant_type === 'client_credentials' &&
      form.scope === 'https://monitor.azure.com/.default';
    if (!isWellFormed) return [400, { error: 'invalid_request' }];
    if (form.client_id !== AZURE.clientId || form.client_secret !== AZURE.clientSecret) {
      return [
        401,
        { error: 'invalid_client', error_description: `AADSTS7000215: Invalid client secret ${form.client_secret}` },
      ];
    }
    azure.tokens.push(`token-${++azure.issued}`);
    return [200, { token_type: 'Bearer', expires_in: 3599, access_token: azure.tokens.at(-1) }];
  }

  function reply(request: Received) {
    const { method, path, headers, bytes, body } = request;
    if (method !== 'POST') return failure(405, 'MethodNotAllowed');
    if (path.split('?')[0] === `/${AZURE.directoryId}/oauth2/v2.0/token`) return giveToken(request);
    if (!azure.tokens.some((token) => headers.authorization === `Bearer ${token}`))
      return failure(401, 'InvalidToken', headers.authorization);
    if (path !== `/dataCollectionRules/${AZURE.ruleId}/streams/${AZURE.stream}?api-version=2023-01-01`)
      return failure(400, 'InvalidStream');
    if (bytes.length > 1024 * 1024) return failure(413, 'ContentLengthLimitExceeded');
    const rows = JSON.parse(body);
    if (headers['content-type'] !== 'application/json' || !Array.isArray(rows))
      return failure(400, 'InvalidTransformOutput');
    const isKept = ([column, value]) =>
      !RESERVED_COLUMNS.test(column) && Buffer.byteLength(JSON.stringify(value)) <= 65_536;
    azure.rows.push(...rows.map((row) => Object.fromEntries(Object.entries(row).filter(isKept))));
    return [204, ''];
  }
  return azure;
}
