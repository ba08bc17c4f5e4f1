import type { CatalogTool } from '@sluice/catalog';
import type { CatalogServer } from '@sluice/tenancy';
import type { Caller } from '../callers/caller.ts';

export interface Task {
  readonly tool: CatalogTool;
  readonly server: CatalogServer;
  /** The call that began it. */
  readonly admissionId: string;
  /** As the server knows it. */
  readonly taskId: string;
}

type Sealed = [name: string, serverId: string, targetRevision: number, admissionId: string, taskId: string];

const contextOf = ({ credential }: Caller) => `task ${credential.principalId}`;

/** The id holds all that routes it, so any replica serves a task, and only to the principal who began it. */
export function sealTaskId(caller: Caller, tool: CatalogTool, admissionId: string, taskId: string): string {
  const { keys, servers } = caller.snapshot;
  const { id, targetRevision } = servers.get(tool.server)!;
  const sealed: Sealed = [tool.name, id, targetRevision, admissionId, taskId];
  return keys.storage.seal(JSON.stringify(sealed), contextOf(caller)).toString('base64url');
}

/** Undefined too if the caller may no longer use the task's tool. */
export function openTaskId(caller: Caller, sealed: unknown): Task | undefined {
  const { keys, servers } = caller.snapshot;
  const plain = typeof sealed === 'string' && keys.storage.tryOpen(Buffer.from(sealed, 'base64url'), contextOf(caller));
  if (!plain) return undefined;
  const [name, serverId, targetRevision, admissionId, taskId] = JSON.parse(plain.toString()) as Sealed;
  const tool = caller.view.find(name);
  const server = tool && servers.get(tool.server);
  return tool && server?.id === serverId && server.targetRevision === targetRevision
    ? { tool, server, admissionId, taskId }
    : undefined;
}
