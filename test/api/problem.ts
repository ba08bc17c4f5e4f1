/** A problem as "status code field", so that one comparison shows all that matters of it. */
export function problemOf({ status, headers, body }) {
  if (!headers.get('content-type')?.startsWith('application/problem+json')) return `${status}`;
  return [status, body.code, body.errors?.[0].field].filter(Boolean).join(' ');
}
