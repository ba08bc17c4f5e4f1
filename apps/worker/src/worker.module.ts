import { Module } from '@nestjs/common';
import { ServerProbe } from '@sluice/indexing';
import { Sealer } from './audit/sealer.ts';
import { Embedder } from './embedding/embedder.ts';
import { Recheck } from './identity/recheck.ts';
import { Rechecker } from './identity/rechecker.ts';
import { Indexer } from './indexing/indexer.ts';
import { ListingPublisher } from './indexing/listing-publisher.ts';
import { ApprovalSweeper } from './retention/approval-sweeper.ts';
import { WindowSweeper } from './retention/window-sweeper.ts';
import { Pruner } from './retention/pruner.ts';
import { ResultSweeper } from './retention/result-sweeper.ts';
import { TenantSweeper } from './retention/tenant-sweeper.ts';
import { Revoker } from './revoking/revoker.ts';
import { Deliverer } from './sinks/deliverer.ts';
import { OpenTransports } from './sinks/open-transports.ts';
import { Watchers } from './watching/watchers.ts';

@Module({
  providers: [
    Sealer,
    Pruner,
    ApprovalSweeper,
    WindowSweeper,
    ResultSweeper,
    TenantSweeper,
    Embedder,
    Indexer,
    ListingPublisher,
    ServerProbe,
    Watchers,
    Deliverer,
    OpenTransports,
    Recheck,
    Rechecker,
    Revoker,
  ],
})
export class WorkerModule {}
