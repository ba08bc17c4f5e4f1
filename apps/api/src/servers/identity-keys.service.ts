import { Injectable } from '@nestjs/common';
import { type IdentityKeySet, Problem } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { identityKeyOf, Keyring } from '@sluice/secrets';

@Injectable()
export class IdentityKeysService {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  async read(name: string): Promise<IdentityKeySet> {
    const found = await this.database.across.findTenant(name);
    const tenant =
      found && (await this.database.withTenant(found.id, (tx) => tx.tenant.findUnique({ where: { id: found.id } })));
    if (!tenant) throw Problem.notFound('tenant', name);
    return { keys: [(await identityKeyOf(this.keyring.keysOf(tenant))).publicJwk] };
  }
}
