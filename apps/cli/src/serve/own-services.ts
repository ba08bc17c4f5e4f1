import { resolveHost, serviceDigest } from '@sluice/egress';

const DEFAULT_PORTS: Record<string, number> = {
  'postgres:': 5432,
  'postgresql:': 5432,
  'redis:': 6379,
  'rediss:': 6379,
  'http:': 80,
  'https:': 443,
};

/** The egress guard refuses Sluice's own services, whatever is allowed. One on a Unix socket has no address to refuse. */
export async function digestsOfServices(urls: readonly (string | undefined)[]): Promise<string[]> {
  const digests = urls.map(async (text) => {
    if (text === undefined || !URL.canParse(text)) return [];
    const { hostname, port, protocol } = new URL(text);
    const addresses = await resolveHost(hostname || 'localhost').catch(() => []);
    return addresses.map((address) => serviceDigest(address, Number(port) || DEFAULT_PORTS[protocol]!));
  });
  return [...new Set((await Promise.all(digests)).flat())];
}
