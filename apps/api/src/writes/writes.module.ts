import { Global, Module } from '@nestjs/common';
import { ResourceStore } from './resource-store.ts';

@Global()
@Module({ providers: [ResourceStore], exports: [ResourceStore] })
export class WritesModule {}
