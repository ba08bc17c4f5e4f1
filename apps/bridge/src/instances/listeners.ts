import type { Ticket } from '@sluice/mcp-client';
import type { JsonObject } from '@sluice/protocol';
import type { ListChange } from '../channels/list-changes.ts';
import { serverKey } from '../requests/server-key.ts';

export interface Listener {
  readonly ticket: Ticket;
  readonly onChange: (change: ListChange) => void;
  readonly onLog: (params: JsonObject) => void;
  readonly end: () => void;
}

/** The open `subscriptions/listen` streams. They belong to a server, and so outlive its instances. */
export class Listeners {
  private readonly byServer = new Map<string, Set<Listener>>();

  add(listener: Listener): () => void {
    const key = serverKey(listener.ticket);
    const listeners = this.byServer.get(key) ?? new Set();
    this.byServer.set(key, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.byServer.delete(key);
    };
  }

  announceChange(ticket: Ticket, change: ListChange = 'notifications/tools/list_changed'): void {
    for (const listener of this.byServer.get(serverKey(ticket)) ?? []) listener.onChange(change);
  }

  relayLog(ticket: Ticket, params: JsonObject): void {
    for (const listener of this.byServer.get(serverKey(ticket)) ?? []) {
      if (listener.ticket.holder === ticket.holder) listener.onLog(params);
    }
  }

  endUpTo(ticket: Ticket): void {
    for (const listener of this.byServer.get(serverKey(ticket)) ?? []) {
      if (listener.ticket.revision <= ticket.revision) listener.end();
    }
  }

  endAll(): void {
    for (const listeners of this.byServer.values()) for (const listener of listeners) listener.end();
  }
}
