import type {
  ConfidentialClientApplication,
  INetworkModule,
  NetworkRequestOptions,
  NetworkResponse,
} from '@azure/msal-node';
import type { SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { tryParseJson, withDoubles } from '@sluice/protocol';
import { request } from './request.ts';

const PUBLIC_CLOUD = { authority: 'https://login.microsoftonline.com', audience: 'https://monitor.azure.com' };
const OTHER_CLOUDS = [
  { suffix: '.azure.us', authority: 'https://login.microsoftonline.us', audience: 'https://monitor.azure.us' },
  { suffix: '.azure.cn', authority: 'https://login.chinacloudapi.cn', audience: 'https://monitor.azure.cn' },
];

/** Where the tokens for an ingestion endpoint come from, and whom they are for. */
export function cloudOf({ url, authority }: { url: string; authority?: string }): { authority: URL; scope: string } {
  const { hostname } = new URL(url);
  const cloud = OTHER_CLOUDS.find(({ suffix }) => hostname.endsWith(suffix)) ?? PUBLIC_CLOUD;
  return { authority: new URL(authority ?? cloud.authority), scope: `${cloud.audience}/.default` };
}

/** An application's tokens for Azure Monitor. MSAL keeps each until it is about to expire. */
export class EntraTokens {
  private application: Promise<ConfidentialClientApplication> | undefined;
  private wasRefused = false;
  /** MSAL reports any such failure as `network_error`, without its cause. */
  private networkFailure: Error | undefined;

  constructor(
    private readonly target: SinkTarget<'sentinel'>,
    private readonly egress: Egress,
    private readonly closed: AbortSignal,
  ) {}

  async get(): Promise<string> {
    const application = await (this.application ??= this.open());
    this.networkFailure = undefined;
    const result = await application
      .acquireTokenByClientCredential({
        scopes: [cloudOf(this.target).scope],
        skipCache: this.wasRefused,
        // The host's MSAL_FORCE_REGION must not choose where a tenant's secret goes.
        azureRegion: 'DisableMsalForceRegion',
      })
      .catch((error: unknown) => Promise.reject(this.networkFailure ?? error));
    if (!result?.accessToken) throw new Error('The answer has no token.');
    this.wasRefused = false;
    return result.accessToken;
  }

  /** Has the next token fetched anew. */
  discard(): void {
    this.wasRefused = true;
  }

  private async open(): Promise<ConfidentialClientApplication> {
    const { ConfidentialClientApplication } = await import('@azure/msal-node');
    const { directoryId, clientId, clientSecret } = this.target;
    const { origin, host } = cloudOf(this.target).authority;
    // With these endpoints given, MSAL looks none up, so no document can send the secret elsewhere.
    const directory = `${origin}/${directoryId}`;
    const endpoints = {
      issuer: `${directory}/v2.0`,
      authorization_endpoint: `${directory}/oauth2/v2.0/authorize`,
      token_endpoint: `${directory}/oauth2/v2.0/token`,
      jwks_uri: `${directory}/discovery/v2.0/keys`,
    };
    const networkClient: INetworkModule = {
      sendGetRequestAsync: (url, options) => this.ask('GET', new URL(url), options),
      sendPostRequestAsync: (url, options) => this.ask('POST', new URL(url), options),
    };
    return new ConfidentialClientApplication({
      auth: {
        clientId,
        clientSecret,
        authority: directory,
        knownAuthorities: [host],
        authorityMetadata: JSON.stringify(endpoints),
      },
      system: { networkClient },
    });
  }

  private async ask<Body>(
    method: 'GET' | 'POST',
    url: URL,
    { headers = {}, body }: NetworkRequestOptions = {},
  ): Promise<NetworkResponse<Body>> {
    // The sink's `ca` and `serverName` describe its own URL, and so not Microsoft's sign-in host.
    const trust = url.origin === new URL(this.target.url).origin ? this.target : {};
    const answer = await request(this.egress.dispatcherTrusting(trust), {
      method,
      url,
      headers,
      body,
      signal: this.closed,
    });
    if (!answer.answered) throw (this.networkFailure = new Error(answer.error));
    const json = withDoubles(tryParseJson(answer.text));
    if (!json) throw (this.networkFailure = new Error(`${url.host} answered HTTP ${answer.status}, and not in JSON.`));
    return { status: answer.status, headers: answer.headers as Record<string, string>, body: json as Body };
  }
}
