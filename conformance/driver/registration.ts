import type { Connection } from '@sluice/contracts';
import { type Rest, until } from '@sluice/testing';

const SERVER = 'servers/scenario';
const CONNECTION = `${SERVER}/connections/account`;
const INDEXING_TIMEOUT_MS = 90_000;

type Shown = Pick<Connection, 'status' | 'error' | 'oauth'>;

/** A server in a tenant, with a connection if it asks for a sign-in. */
export class Registration {
  private path = SERVER;

  private constructor(private readonly admin: Rest) {}

  static async make(admin: Rest, url: string, oauth: object): Promise<Registration> {
    const registration = new Registration(admin);
    await admin.put(SERVER, { url, review: 'flagged', sampling: true, roots: true });
    if ((await registration.settled()).status === 'unauthorized') {
      await admin.put(CONNECTION, { label: 'Account', oauth });
      registration.path = CONNECTION;
    }
    return registration;
  }

  async settled(): Promise<Shown> {
    const read = async () => {
      const shown = (await this.admin.get(this.path)) as Shown;
      return shown.status === 'indexing' ? undefined : shown;
    };
    const shown = await until('the list', read, INDEXING_TIMEOUT_MS);
    console.log(`${this.path} is ${shown.status}. ${shown.error ?? ''}`);
    return shown;
  }

  /** The suite's authorization servers consent at once. The console's page then posts the query it was opened with. */
  async signIn(): Promise<void> {
    const { url } = (await this.admin.post(`${CONNECTION}/authorize`)) as { url: string };
    const { status, headers } = await fetch(url, { redirect: 'manual' });
    const location = headers.get('location');
    if (location === null) throw new Error(`The authorization server answered ${status}, and led nowhere.`);
    await this.admin.post('authorizations', { query: new URL(location).search });
  }
}
