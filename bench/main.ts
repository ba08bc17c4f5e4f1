import { benchCalls } from './lib/calls.ts';
import { benchCodeMode } from './lib/code-mode.ts';
import { benchDelivery } from './lib/delivery.ts';
import { withRig } from './lib/rig.ts';

const PARTS = { calls: benchCalls, delivery: benchDelivery, code: benchCodeMode };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part named ${unknown}. The parts: ${Object.keys(PARTS).join(', ')}.`);

await withRig(async (stack) => {
  for (const [name, run] of Object.entries(PARTS)) if (asked.length === 0 || asked.includes(name)) await run(stack);
});
