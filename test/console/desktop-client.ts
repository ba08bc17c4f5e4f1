import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { until } from '@sluice/testing';

/** The official client as a desktop app has it: it knows one URL, keeps what it learns, and listens on loopback. */
export class DesktopClient {
  readonly kept = {};
  client: Client;
  private transport: StreamableHTTPClientTransport;
  private returned: URLSearchParams | undefined;

  private readonly listener = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    if (pathname === '/back') this.returned = searchParams;
    response.end('You can close this page.');
  });

  constructor(
    private readonly mcpUrl: string,
    private readonly clientMetadataUrl?: string,
  ) {}

  async start(): Promise<this> {
    await once(this.listener.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  get metadata() {
    return {
      client_name: 'Desk Editor',
      redirect_uris: [`http://127.0.0.1:${this.listener.address().port}/back`],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    };
  }

  async connect(): Promise<void> {
    const { kept, metadata, clientMetadataUrl } = this;
    const authProvider = {
      clientMetadataUrl,
      clientMetadata: metadata,
      redirectUrl: metadata.redirect_uris[0],
      clientInformation: () => kept.information,
      saveClientInformation: (value) => void (kept.information = value),
      tokens: () => kept.tokens,
      saveTokens: (value) => void (kept.tokens = value),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (value) => void (kept.verifier = value),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: (value) => void (kept.discovery = value),
      redirectToAuthorization: (url) => void (kept.authorizationUrl = url.href),
      invalidateCredentials: () => void (kept.tokens = undefined),
    };
    this.transport = new StreamableHTTPClientTransport(new URL(this.mcpUrl), { authProvider });
    this.client = new Client({ name: 'desk-editor', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
    await this.client.connect(this.transport);
  }

  /** Waits for the browser to come back, and redeems its code. */
  async finish(): Promise<void> {
    const returned = await until('the redirect', () => this.returned);
    this.returned = undefined;
    await this.transport.finishAuth(returned);
  }

  call(name: string) {
    return this.client.callTool({ name, arguments: {} });
  }

  async stop(): Promise<void> {
    await this.client?.close();
    this.listener.close().closeAllConnections();
    await once(this.listener, 'close');
  }
}
