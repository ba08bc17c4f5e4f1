import { Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { DeletedTenant, type Page, pageOf, PageQuery, Tenant, TenantChoice, TenantDeletion } from '@sluice/contracts';
import { type Actor, Caller } from '../auth/actor.ts';
import { Requires } from '../auth/requires.decorator.ts';
import { Answers, AnswersDelete, type Versioned } from '../http/versioned.ts';
import { DeletionsService } from './deletions.service.ts';

/** The guard finds no deleted tenant, so it leaves the lookup to a route with this mark. */
const FindsOwnTenant = () => RouteConfig({ findsOwnTenant: true });

@Controller('v1')
export class DeletionsController {
  constructor(private readonly deletions: DeletionsService) {}

  @Get('deleted-tenants')
  @Requires('operator', 'List the deleted tenants that can still be restored')
  @Answers(pageOf(DeletedTenant))
  list(@Query({ schema: PageQuery }) query: PageQuery): Promise<Page<DeletedTenant>> {
    return this.deletions.list(query);
  }

  @Delete('tenants/:tenant')
  @Requires('operator', 'Delete a tenant, which can be restored for 30 days, or purge it')
  @FindsOwnTenant()
  @AnswersDelete()
  remove(
    @Caller() caller: Actor,
    @Param('tenant') name: string,
    @Query({ schema: TenantDeletion }) query: TenantDeletion,
  ): Promise<void> {
    return this.deletions.remove(caller, name, query);
  }

  @Post('tenants/:tenant/restore')
  @Requires('operator', 'Bring back the tenant that was last deleted under this name')
  @FindsOwnTenant()
  @Answers(Tenant)
  restore(
    @Caller() caller: Actor,
    @Param('tenant') name: string,
    @Query({ schema: TenantChoice }) query: TenantChoice,
  ): Promise<Versioned<Tenant>> {
    return this.deletions.restore(caller, name, query);
  }
}
