/** Unlike `readline`, ends a line only at LF: a JSON string may hold U+2028 as it is. */
export async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let begun = '';
  for await (const chunk of chunks) {
    const [first, ...rest] = chunk.split('\n');
    begun += first;
    for (const next of rest) {
      yield begun;
      begun = next;
    }
  }
  yield begun;
}
