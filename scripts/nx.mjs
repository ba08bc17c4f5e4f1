// Runs Nx with the settings that nx.json can't hold.
import { nx } from './workspace.mjs';

process.exitCode = nx(process.argv.slice(2), 'inherit').status ?? 1;
