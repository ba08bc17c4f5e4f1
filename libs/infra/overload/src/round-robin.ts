/** A queue for each tenant. Tenants take turns, so one tenant's backlog is never ahead of another's first item. */
export class RoundRobin<Item> {
  /** The tenant whose turn is next stands first. */
  private readonly queues = new Map<string, Set<Item>>();

  get isEmpty(): boolean {
    return this.queues.size === 0;
  }

  sizeOf(tenantId: string): number {
    return this.queues.get(tenantId)?.size ?? 0;
  }

  tenants(): Iterable<string> {
    return this.queues.keys();
  }

  add(tenantId: string, item: Item): void {
    this.queues.set(tenantId, (this.queues.get(tenantId) ?? new Set<Item>()).add(item));
  }

  remove(tenantId: string, item: Item): void {
    const queue = this.queues.get(tenantId);
    if (queue?.delete(item) && queue.size === 0) this.queues.delete(tenantId);
  }

  /** Takes the oldest item of a tenant, by default of the one whose turn it is, and sends that tenant to the back. */
  take(tenantId: string | undefined = this.queues.keys().next().value): Item | undefined {
    const queue = tenantId === undefined ? undefined : this.queues.get(tenantId);
    if (!queue) return undefined;
    const [item] = queue;
    queue.delete(item!);
    this.queues.delete(tenantId!);
    if (queue.size > 0) this.queues.set(tenantId!, queue);
    return item;
  }
}
