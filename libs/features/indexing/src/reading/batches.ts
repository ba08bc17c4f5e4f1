/** Parts entries into runs of about so many characters of JSON, so that no one step takes long. */
export function* batchesOf<Entry extends { readonly json: string }>(
  entries: Iterable<Entry>,
  length: number,
): Generator<Entry[]> {
  let batch: Entry[] = [];
  let left = length;
  for (const entry of entries) {
    batch.push(entry);
    if ((left -= entry.json.length) > 0) continue;
    yield batch;
    [batch, left] = [[], length];
  }
  if (batch.length > 0) yield batch;
}
