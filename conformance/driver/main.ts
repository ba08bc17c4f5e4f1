// The suite's client command. It does what a person would do with a running Sluice, the same in every scenario.
// It sends nothing to the scenario's server: whatever arrives there is Sluice's work.
import { randomUUID } from 'node:crypto';
import type { NewKey, NewTenant } from '@sluice/contracts';
import { asObject, type JsonObject } from '@sluice/protocol';
import { Rest } from '@sluice/testing';
import { Chat } from './chat.ts';
import { readHandout } from './handout.ts';
import { Registration } from './registration.ts';
import { useEverything } from './use-everything.ts';

/** More than the suite allows, so that it is Sluice which has to stop asking. */
const MAX_SIGN_INS = 5;

/** Among other things, this is how a call ends whose token has too little scope. */
function mayNeedSignIn({ _meta }: JsonObject): boolean {
  return asObject(_meta)['sluice/code'] === 'upstream.unavailable';
}

const { serverUrl, sluiceUrl, operatorToken, oauth, toolCalls } = readHandout();
const operator = new Rest(`${sluiceUrl}/v1`, operatorToken);
const name = `client-${randomUUID().slice(0, 13)}`;
const { adminKey } = (await operator.post('tenants', { name })) as NewTenant;
const admin = new Rest(`${operator.base}/tenants/${name}`, adminKey);

try {
  const grants = [{ tools: ['*'], effects: ['read', 'write', 'destructive'] }];
  await admin.put('roles/user', { grants, resources: ['*'], prompts: ['*'] });
  await admin.put('principals/user', { kind: 'agent', roles: ['user'] });
  await admin.put('endpoints/listed', { tools: ['*'], prefix: false, collapse: 'never' });
  await admin.put('endpoints/collapsed', { tools: ['*'], prefix: false, collapse: 'always' });
  const { secret } = (await admin.post('principals/user/keys', {})) as NewKey;
  const chatAt = (endpoint: string) => new Chat(`${sluiceUrl}/mcp/${name}/${endpoint}`, secret);

  const registration = await Registration.make(admin, serverUrl, oauth);
  for (let signIns = 0; ; signIns++) {
    const { status, oauth: account } = await registration.settled();
    const results = status === 'ready' ? await useEverything(chatAt('listed'), chatAt('collapsed'), toolCalls) : [];
    const isAsked =
      account?.signsIn && ((status === 'unauthorized' && !account.signedIn) || results.some(mayNeedSignIn));
    if (!isAsked || signIns === MAX_SIGN_INS) break;
    await registration.signIn();
  }
} finally {
  // The suite waits for its server's streams to end.
  await operator.delete(`tenants/${name}`);
}
