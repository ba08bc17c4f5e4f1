import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { Deletions } from './deletions/deletions.ts';
import { KeysController } from './keys/keys.controller.ts';
import { KeysService } from './keys/keys.service.ts';
import { AccessPreviewsController } from './previews/access-previews.controller.ts';
import { Viewpoints } from './previews/viewpoints.ts';
import { PrincipalsController } from './principals/principals.controller.ts';
import { PrincipalsService } from './principals/principals.service.ts';
import { EndpointsController } from './rules/endpoints.controller.ts';
import { RolesController } from './rules/roles.controller.ts';
import { RulesService } from './rules/rules.service.ts';
import { ScopesController } from './rules/scopes.controller.ts';
import { WatchChangesInterceptor } from './watch-changes.interceptor.ts';

@Module({
  controllers: [
    RolesController,
    ScopesController,
    EndpointsController,
    PrincipalsController,
    KeysController,
    AccessPreviewsController,
  ],
  providers: [
    RulesService,
    PrincipalsService,
    KeysService,
    Viewpoints,
    Deletions,
    { provide: APP_INTERCEPTOR, useClass: WatchChangesInterceptor },
  ],
  exports: [RulesService, PrincipalsService, Viewpoints, Deletions],
})
export class AccessModule {}
