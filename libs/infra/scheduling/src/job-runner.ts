import { type Log, messageOf } from '@sluice/contracts';
import { Ticker } from './ticker.ts';

interface Job {
  /** The name is the subject of a line in the log, such as "Erasing expired results failed". */
  readonly name: string;
  readonly pauseMs: number;
  /** Is called before the first run. `wake` skips the job's current pause. */
  start?(wake: () => void): void;
  /** Is called after the last run. */
  stop?(): unknown;
}

/** A job whose work is not done tenant by tenant. */
export interface InstallationJob extends Job {
  run(): Promise<unknown>;
}

/** A job that finds work across tenants. The runner does each piece apart, so that one failure stops no other. */
export interface TenantJob<Due extends { readonly tenantId: string } = { readonly tenantId: string }> extends Job {
  findDue(): Promise<readonly Due[]>;
  runFor(due: Due): unknown;
}

export type PeriodicJob = InstallationJob | TenantJob;

/** Runs each periodic job in a loop of its own. */
export class JobRunner {
  private readonly loops: readonly { readonly job: PeriodicJob; readonly ticker: Ticker }[];
  private stopping = false;

  constructor(
    jobs: readonly PeriodicJob[],
    private readonly log: Log,
  ) {
    this.loops = jobs.map((job) => {
      const task = 'run' in job ? () => job.run() : this.tenantByTenant(job);
      return { job, ticker: new Ticker(job.name, job.pauseMs, log, task) };
    });
  }

  start(): void {
    for (const { job, ticker } of this.loops) {
      job.start?.(() => ticker.wake());
      ticker.start();
    }
  }

  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.loops.map(({ job, ticker }) => ticker.stop().then(() => job.stop?.())));
  }

  /** A tenant that fails in run after run is logged once. */
  private tenantByTenant(job: TenantJob): () => Promise<void> {
    let failedBefore = new Set<string>();
    return async () => {
      const failed = new Set<string>();
      for (const due of await job.findDue()) {
        if (this.stopping) return;
        try {
          await job.runFor(due);
        } catch (error) {
          const { tenantId } = due;
          if (!failedBefore.has(tenantId)) this.log.error({ tenantId, error: messageOf(error) }, `${job.name} failed`);
          failed.add(tenantId);
        }
      }
      failedBefore = failed;
    };
  }
}
