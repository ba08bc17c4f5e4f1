// What noisy servers and clients send. Each is made once, before anything is measured.

/** Below the quiet tenant's and Sluice's, so that making noise takes little from them on a small machine. */
export const NOISE_PRIORITY = 10;

export interface Payload {
  readonly kind: 'structured' | 'text' | 'image';
  readonly bytes: number;
}

export interface Catalog {
  readonly tools: number;
  readonly descriptionLength: number;
}

const WORDS = `account address archive balance branch budget calendar channel comment contact customer dashboard deploy
document draft event folder invoice issue label ledger meeting message metric order payment project record refund release
report review schedule shipment supplier ticket vendor warehouse the of a for with and from each`.split(/\s/);

/** Sentences that differ by their seed, since a cache could hide the cost of equal ones. */
export function prose(length: number, seed = 0): string {
  let text = '';
  for (let state = seed + 1, count = 1; text.length < length; count++) {
    state = (state * 48_271) % 2_147_483_647;
    text += `${WORDS[state % WORDS.length]}${count % 12 === 0 ? '. ' : ' '}`;
  }
  return text.slice(0, length);
}

export function longText(length: number): string {
  return ''.padEnd(length, `${prose(5000)} Write to ada@example.com. `);
}

/** The JSON of an array of small objects, which is the dearest usual shape to parse. */
export function rowsJson(bytes: number): string {
  const rows: string[] = [];
  for (let id = 0, left = bytes - 100; left > 0; id++) {
    rows.push(`{"id":${id},"customer":"Customer ${(id * 7919) % 1000}","total":${id % 5000}.25,"state":"shipped"}`);
    left -= rows[id]!.length + 1;
  }
  return `[${rows.join(',')}]`;
}

export function resultJson({ kind, bytes }: Payload): string {
  const content = (block: object) => `"content":[${JSON.stringify(block)}]`;
  const members = {
    structured: () => `${content({ type: 'text', text: 'Orders.' })},"structuredContent":{"rows":${rowsJson(bytes)}}`,
    text: () => content({ type: 'text', text: longText(bytes) }),
    image: () => {
      const data = Buffer.alloc(Math.floor(bytes * 0.75), prose(5000)).toString('base64');
      return content({ type: 'image', mimeType: 'image/png', data });
    },
  };
  return `{"resultType":"complete",${members[kind]()}}`;
}

/** The first tool is named `get`, and takes any arguments. */
export function toolsOf({ tools, descriptionLength }: Catalog = { tools: 1, descriptionLength: 50 }): object[] {
  return Array.from({ length: tools }, (_, index) => ({
    name: index === 0 ? 'get' : `get_${WORDS[index % WORDS.length]}_${index}`,
    description: prose(descriptionLength, index),
    inputSchema: {
      type: 'object',
      properties: {
        text: { type: 'string', description: prose(60, tools + index) },
        rows: { type: 'array', items: { type: 'object' } },
      },
    },
  }));
}
