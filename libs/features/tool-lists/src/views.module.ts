import { Module } from '@nestjs/common';
import { Searches } from './search/searches.ts';
import { Similarities } from './search/similarities.ts';

/** Apps in one process share its indexes and vectors. */
@Module({ providers: [Searches, Similarities], exports: [Searches] })
export class ViewsModule {}
