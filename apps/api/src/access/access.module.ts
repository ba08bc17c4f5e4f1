import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { DeletionWatcher } from './deletions/deletion-watcher.ts';
import { KeysController } from './keys/keys.controller.ts';
import { KeysService } from './keys/keys.service.ts';
import { AccessPreviewsController } from './previews/access-previews.controller.ts';
import { ViewResolver } from './previews/view-resolver.ts';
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
    ViewResolver,
    DeletionWatcher,
    { provide: APP_INTERCEPTOR, useClass: WatchChangesInterceptor },
  ],
  exports: [RulesService, PrincipalsService, ViewResolver, DeletionWatcher],
})
export class AccessModule {}
