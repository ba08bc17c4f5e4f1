import { benchCalls } from './lib/calls.ts';
import { benchDelivery } from './lib/delivery.ts';
import { withRig } from './lib/rig.ts';

await withRig(async (stack) => {
  await benchCalls(stack);
  await benchDelivery(stack);
});
