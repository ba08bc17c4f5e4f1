/** Members by a key that they share, each group in the order of joining. */
export class Groups<Member> {
  private readonly groups = new Map<string, Set<Member>>();

  keys(): string[] {
    return [...this.groups.keys()];
  }

  of(key: string): Member[] {
    return [...(this.groups.get(key) ?? [])];
  }

  /** Returns the function by which the member leaves, which may be called more than once. */
  join(key: string, member: Member): () => void {
    const group = (this.groups.get(key) ?? new Set<Member>()).add(member);
    this.groups.set(key, group);
    return () => {
      if (group.delete(member) && group.size === 0) this.groups.delete(key);
    };
  }
}
