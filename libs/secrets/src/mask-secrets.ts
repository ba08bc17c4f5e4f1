const SHORTEST_SECRET = 6;

/** Hides stored secrets in text that a server or a command produced, such as an error that quotes a header. */
export function maskSecrets(text: string, secrets: Iterable<string>): string {
  // A server may quote the token of "Bearer TOKEN" without its scheme.
  const forms = [...secrets].flatMap((secret) => [secret, secret.slice(secret.indexOf(' ') + 1)]);
  return forms
    .filter((form) => form.length >= SHORTEST_SECRET)
    .flatMap((form) => [form, JSON.stringify(form).slice(1, -1), encodeURIComponent(form.toWellFormed())])
    .toSorted((a, b) => b.length - a.length)
    .reduce((masked, form) => masked.replaceAll(form, '[secret]'), text);
}
