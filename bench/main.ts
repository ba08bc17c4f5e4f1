import { benchCalls } from './lib/calls.ts';
import { withRig } from './lib/rig.ts';

await withRig(benchCalls);
