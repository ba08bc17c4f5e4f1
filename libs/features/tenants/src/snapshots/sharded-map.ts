const SHARDS = 64;

/** Ids and hashes end in random characters, so their last two spread them evenly. */
function shardOf(key: string): number {
  return (key.charCodeAt(key.length - 2) * 19 + key.charCodeAt(key.length - 1)) & (SHARDS - 1);
}

/** An immutable map by id or hash. An edited copy shares all the shards that the edit left alone. */
export class ShardedMap<Value> {
  constructor(private readonly shards: readonly (ReadonlyMap<string, Value> | undefined)[] = []) {}

  get size(): number {
    return this.shards.reduce((sum, shard) => sum + (shard?.size ?? 0), 0);
  }

  get(key: string): Value | undefined {
    return this.shards[shardOf(key)]?.get(key);
  }

  *values(): Generator<Value> {
    for (const shard of this.shards) if (shard) yield* shard.values();
  }

  edit(): ShardedMapEdit<Value> {
    return new ShardedMapEdit(this.shards);
  }
}

class ShardedMapEdit<Value> {
  private readonly copies: (Map<string, Value> | undefined)[] = [];

  constructor(private readonly shards: readonly (ReadonlyMap<string, Value> | undefined)[]) {}

  set(key: string, value: Value): void {
    this.copyFor(key).set(key, value);
  }

  delete(key: string): void {
    this.copyFor(key).delete(key);
  }

  finish(): ShardedMap<Value> {
    const copies = this.copies.splice(0);
    return new ShardedMap(Array.from({ length: SHARDS }, (_, at) => copies[at] ?? this.shards[at]));
  }

  private copyFor(key: string): Map<string, Value> {
    const at = shardOf(key);
    return (this.copies[at] ??= new Map(this.shards[at]));
  }
}
