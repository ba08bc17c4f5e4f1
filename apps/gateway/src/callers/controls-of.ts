import type { Controls } from '@sluice/admission';
import type { KnownCredentials } from '@sluice/redaction';
import type { Caller } from './caller.ts';

export function controlsOf(
  { credential: { principal, actor }, snapshot }: Caller,
  stopped?: KnownCredentials,
): Controls {
  return {
    principal,
    actors: actor.kind === 'operator' ? [] : [principal.name, actor.name],
    freezes: snapshot.freezes,
    refusesCredentials: snapshot.settings.refuseCredentials,
    stopped,
  };
}
