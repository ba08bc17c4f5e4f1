import { bubblewrap } from './linux/bubblewrap.ts';
import { seatbelt } from './macos/seatbelt.ts';

export const hostSandbox = process.platform === 'darwin' ? seatbelt : bubblewrap;
