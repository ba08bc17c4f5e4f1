export function readMcpUrl(typed: string): URL {
  const url = URL.parse(typed);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new Error('The URL must be an http or https one, such as https://sluice.example.com/mcp/acme.');
  }
  if (url.username || url.password) throw new Error('Put the key in SLUICE_KEY, not in the URL.');
  // The URL is normalised, since stored tokens are looked up by it.
  url.hash = '';
  url.pathname = url.pathname.replace(/\/+$/, '');
  return url;
}
