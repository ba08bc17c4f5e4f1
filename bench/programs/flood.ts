// Usage: flood TARGET CALLERS SECONDS. A load from a process of its own, whose event loop delays no other's measurement.
import { load, type LoadTarget } from '../lib/load.ts';

const [target, callers, seconds] = process.argv.slice(2);
process.send!('began');
process.send!(await load([JSON.parse(target!) as LoadTarget], Number(callers), Number(seconds)));
process.disconnect();
