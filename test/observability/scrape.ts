/** A process's `/metrics`, as its text and as values by series. */
export async function scrape({ url }) {
  const text = await (await fetch(`${url}/metrics`)).text();
  const samples = [...text.matchAll(/^(\w\S*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]);
  return { text, values: Object.fromEntries(samples) };
}
