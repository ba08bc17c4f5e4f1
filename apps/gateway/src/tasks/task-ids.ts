import type { PermittedCall } from '@sluice/admission';
import type { RegisteredServer } from '@sluice/tenants';
import { accountOf } from '../accounts/account-of.ts';
import type { Caller } from '../callers/caller.ts';

export interface Task extends Pick<PermittedCall, 'tool' | 'connection'> {
  readonly server: RegisteredServer;
  /** The call that began it. */
  readonly admissionId: string;
  /** As the server knows it. */
  readonly taskId: string;
}

type Sealed = [name: string, serverId: string, targetRevision: number, admissionId: string, taskId: string];

const contextOf = ({ credential }: Caller) => `task ${credential.principalId}`;

/** The id holds all that routes it, so any replica serves a task, and only to the principal who began it. */
export function encryptTaskId(
  caller: Caller,
  { tool, connection }: PermittedCall,
  admissionId: string,
  taskId: string,
): string {
  const { keys } = caller.snapshot;
  const { id, targetRevision } = accountOf(caller, tool.server, connection);
  const sealed: Sealed = [tool.name, id, targetRevision, admissionId, taskId];
  return keys.storage.encrypt(JSON.stringify(sealed), contextOf(caller)).toString('base64url');
}

/** Undefined too if the caller may no longer use the task's tool. */
export function decryptTaskId(caller: Caller, sealed: unknown): Task | undefined {
  const { keys } = caller.snapshot;
  const plain =
    typeof sealed === 'string' && keys.storage.tryDecrypt(Buffer.from(sealed, 'base64url'), contextOf(caller));
  if (!plain) return undefined;
  const [name, serverId, targetRevision, admissionId, taskId] = JSON.parse(plain.toString()) as Sealed;
  const tool = caller.view.find(name);
  if (!tool) return undefined;
  const connection = caller.view.accountsOf(tool)?.find(({ choice }) => choice.id === serverId)?.choice;
  const server = accountOf(caller, tool.server, connection);
  return server.id === serverId && server.targetRevision === targetRevision
    ? { tool, connection, server, admissionId, taskId }
    : undefined;
}
