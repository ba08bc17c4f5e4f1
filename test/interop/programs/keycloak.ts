import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type Stack, until } from '@sluice/testing';
import { install, scratchFolder, startProgram } from '../harness/index.ts';

const VERSION = '26.7.3';
const ADMIN = 'admin';
/** Every user that a test makes has this password. */
export const PASSWORD = 'correct horse battery';

export const installKeycloak = () =>
  install({
    name: 'keycloak',
    steps: [
      `MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -q -B dependency:get -Dtransitive=false -Dartifact=org.keycloak:keycloak-quarkus-dist:${VERSION}:tar.gz`,
      `tar xzf ~/.m2/repository/org/keycloak/keycloak-quarkus-dist/${VERSION}/*.tar.gz --strip-components=1`,
    ],
  });

/** Keycloak needs Java 21 or later, which need not be the machine's default. */
function java(): string {
  const homes = existsSync('/usr/lib/jvm') ? readdirSync('/usr/lib/jvm') : [];
  const home = homes.find((name) => /-2[1-9]\b/.test(name));
  return home ? join('/usr/lib/jvm', home, 'bin/java') : 'java';
}

/** A user as a realm's representation lists one, with nothing left to do at the first sign-in. */
export function user(username: string, more: object = {}) {
  const names = { username, firstName: username, lastName: 'Example', email: `${username}@example.com` };
  const credentials = [{ type: 'password', value: PASSWORD }];
  return { ...names, enabled: true, emailVerified: true, credentials, ...more };
}

export class Keycloak {
  private token = { value: '', untilMs: 0 };

  private constructor(readonly url: string) {}

  static async start(stack: Stack): Promise<Keycloak> {
    const [folder, data, port] = await Promise.all([installKeycloak(), scratchFolder(stack), freePort()]);
    const url = `http://127.0.0.1:${port}`;
    // `kc.sh` would first build the server anew, which takes longer than the start. The download is built already.
    const program = await startProgram(
      stack,
      [
        java(),
        ...'-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Xms512m -Xmx768m'.split(
          ' ',
        ),
        ...['util', 'util.concurrent', 'security', 'lang'].map((p) => `--add-opens=java.base/java.${p}=ALL-UNNAMED`),
        '-Djava.util.concurrent.ForkJoinPool.common.threadFactory=io.quarkus.bootstrap.forkjoin.QuarkusForkJoinWorkerThreadFactory',
        '-Djava.util.logging.manager=org.jboss.logmanager.LogManager',
        '-Dkc.config.built=true',
        `-Dkc.home.dir=${data}`,
        '-cp',
        join(folder, 'lib/quarkus-run.jar'),
        'io.quarkus.bootstrap.runner.QuarkusEntryPoint',
        'start',
        '--cache=local',
        '--db-url=jdbc:h2:mem:keycloak;NON_KEYWORDS=VALUE;DB_CLOSE_DELAY=-1',
        '--http-enabled=true',
        '--http-host=127.0.0.1',
        `--http-port=${port}`,
        `--hostname=${url}`,
      ],
      { env: { KC_BOOTSTRAP_ADMIN_USERNAME: ADMIN, KC_BOOTSTRAP_ADMIN_PASSWORD: PASSWORD } },
    );
    await program.listening(port, 300_000);
    // The port opens while the database is still being made.
    await until('Keycloak to be ready', async () => (await fetch(`${url}/realms/master`)).ok, 300_000);
    return new Keycloak(url);
  }

  /** Makes a realm from its representation, with its clients, groups and users, and gives its issuer. */
  async realm(representation: { realm: string } & Record<string, unknown>): Promise<string> {
    await this.admin('POST', '', { enabled: true, ...representation });
    return `${this.url}/realms/${representation.realm}`;
  }

  /** A request to the admin API, below `/admin/realms/`. */
  async admin(method: string, path: string, body?: unknown) {
    const response = await fetch(`${this.url}/admin/realms/${path}`, {
      method,
      headers: { authorization: `Bearer ${await this.adminToken()}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Keycloak answered ${response.status} to ${method} ${path}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** Does what a browser would, from an authorization URL on, and consents if asked. Gives the URL that it is sent back to. */
  async signIn(authorizationUrl: string, username: string): Promise<URL> {
    const cookies = new Map<string, string>();
    let [url, form] = [new URL(authorizationUrl), undefined as Record<string, string> | undefined];
    for (let step = 0; url.origin === this.url; step++) {
      const response = await fetch(url, {
        redirect: 'manual',
        headers: { cookie: [...cookies.values()].join('; ') },
        ...(form && { method: 'POST', body: new URLSearchParams(form) }),
      });
      for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
      const [page, location] = [await response.text(), response.headers.get('location')];
      const next = location ?? /<form[^>]* action="([^"]+)"/.exec(page)?.[1]?.replaceAll('&amp;', '&');
      if (!next || step > 8)
        throw new Error(`Keycloak answered ${response.status}: ${page.replaceAll(/<[^>]*>|\s{2,}/g, '')}`);
      const code = /name="code" value="([^"]+)"/.exec(page)?.[1];
      form = location ? undefined : code ? { code, accept: 'Yes' } : { username, password: PASSWORD };
      url = new URL(next, url);
    }
    return url;
  }

  /** The token endpoint's answer to a form. */
  async tokens(issuer: string, form: Record<string, string>) {
    const body = new URLSearchParams(form);
    const response = await fetch(`${issuer}/protocol/openid-connect/token`, { method: 'POST', body });
    if (!response.ok) throw new Error(`Keycloak gave no token: ${await response.text()}`);
    return response.json();
  }

  private async adminToken(): Promise<string> {
    if (this.token.untilMs < Date.now()) {
      const form = { grant_type: 'password', client_id: 'admin-cli', username: ADMIN, password: PASSWORD };
      const { access_token: value } = await this.tokens(`${this.url}/realms/master`, form);
      this.token = { value, untilMs: Date.now() + 20_000 };
    }
    return this.token.value;
  }
}
