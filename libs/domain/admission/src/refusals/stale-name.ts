import type { CallerView } from '@sluice/policy';
import type { Refusal } from '../model/verdict.ts';
import { nearestNames } from './nearest-names.ts';

function quote(name: string): string {
  return JSON.stringify(name.length > 128 ? `${name.slice(0, 128).toWellFormed()}…` : name);
}

function offerNearest(name: string, view: CallerView): string {
  const names = nearestNames(
    name,
    view.tools.filter((tool) => tool.name !== name),
  );
  return names.length > 0 ? `The nearest that you can call: ${names.join(', ')}.` : 'You have no other tools here.';
}

export function unknownTool(name: string, view: CallerView): Refusal {
  return {
    code: 'tool.unknown',
    text:
      `You have no tool named ${quote(name)}. ${offerNearest(name, view)} ` +
      'Roles and scopes may hide a tool whose name is spelt correctly; if you need it, ask the user to request access.',
  };
}

export function removedTool(name: string, about: Refusal['about'], view: CallerView): Refusal {
  return {
    code: 'tool.removed',
    text: `The tool ${quote(name)} was removed, so your list of tools is out of date. ${offerNearest(name, view)}`,
    about,
  };
}

export function heldTool(name: string, about: Refusal['about']): Refusal {
  const why = about?.stopped
    ? `${about.stopped} So ${quote(name)} is stopped until an administrator mends it.`
    : `The server has changed ${quote(name)}, and it is suspended until an administrator approves the change.`;
  return {
    code: 'tool.held',
    text: `Nothing was called. ${why} Tell the user, and don't try again before then.`,
    about,
  };
}
