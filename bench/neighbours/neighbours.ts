import type { Stack } from '@sluice/testing';
import { OPTIONS } from '../lib/options.ts';
import { measure } from './measure.ts';
import { residentMb } from './memory.ts';
import { NoisyTenant } from './noisy-tenant.ts';
import { QuietTenant } from './quiet-tenant.ts';
import { figuresOf } from './report.ts';
import { ROWS } from './rows.ts';

const WARM_UP_CALLS = 100;
/** Sluice is started anew when a row has left it this much larger, so that the next row's peak is its own. */
const LEFT_OVER_MB = 200;

/** A quiet tenant's slowest call, alone and beside each kind of noisy tenant. */
export async function benchNeighbours(stack: Stack): Promise<void> {
  if (process.platform !== 'linux') throw new Error("This benchmark reads Sluice's memory from Linux's /proc.");
  const unknown = OPTIONS.rows?.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown) throw new Error(`There is no row named ${unknown}. The rows: ${Object.keys(ROWS).join(', ')}.`);

  const quiet = await QuietTenant.start(stack);
  const warmUp = async () => {
    for (let call = 0; call < WARM_UP_CALLS; call++) await quiet.call(call % 4 ? 'http' : 'stdio');
  };
  await warmUp();
  const idleMb = residentMb(stack.sluice);
  console.log(`\nBefore any noise, Sluice has ${idleMb} MB resident. Sizes are scaled by ${OPTIONS.scale}.`);

  const table: Record<string, object> = {};
  let noisy: NoisyTenant | undefined;
  let hasCatalog = false;
  for (const [name, row] of Object.entries(ROWS).filter(([each]) => OPTIONS.rows?.includes(each) ?? true)) {
    const nowMb = residentMb(stack.sluice);
    if (nowMb === 0 || nowMb > idleMb + LEFT_OVER_MB) {
      await stack.sluice.stop();
      await stack.sluice.start();
      await warmUp();
    }
    if (!(noisy && hasCatalog && row.sharesCatalog)) {
      await noisy?.stop();
      noisy = await NoisyTenant.start(stack);
    }
    hasCatalog = row.sharesCatalog ?? false;
    table[name] = figuresOf(row, await measure(row, quiet, noisy));
    console.log(`${name}: ${row.title}\n  ${JSON.stringify(table[name])}`);
  }
  console.table(table);
}
