import type { NestApplicationOptions } from '@nestjs/common';
import type { Log } from '@sluice/contracts';

/** Nest logs where everything else does, and leaves a failed start to the command, which cleans up after it. */
export function nestOptions(log: Log): NestApplicationOptions {
  return {
    abortOnError: false,
    logger: {
      log: (message) => log.debug({}, String(message)),
      warn: (message) => log.warn({}, String(message)),
      error: (message) => log.error({}, String(message)),
    },
  };
}
