import { Controller, Get, Header } from '@nestjs/common';
import { IdentityKeySet } from '@sluice/contracts';
import { Requires } from '../auth/requires.decorator.ts';
import { PathParam } from '../http/params.ts';
import { Answers } from '../http/versioned.ts';
import { IdentityKeysService } from './identity-keys.service.ts';

@Controller('v1/tenants/:tenant')
export class IdentityKeysController {
  constructor(private readonly keys: IdentityKeysService) {}

  @Get('identity-keys')
  @Requires('nothing', 'Read the key set that verifies the JWTs which servers are sent')
  @Header('cache-control', 'public, max-age=300')
  @Answers(IdentityKeySet)
  read(@PathParam('tenant') tenant: string): Promise<IdentityKeySet> {
    return this.keys.read(tenant);
  }
}
