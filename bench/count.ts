// Usage: npm run bench:count -- [FOLDER or FILE]... How close estimates of tokens are, and how long one holds the event loop.
import { randomBytes, randomInt } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '@sluice/protocol';
import { estimateTokens, loadTokenizer, resultTokens } from '@sluice/tokens';
import { countTokens as countExactly } from 'gpt-tokenizer/encoding/o200k_base';
import { median, quantile } from './lib/statistics.ts';

const MB = 2 ** 20;
const EXACT_BYTES = 8192;
const ROUNDS = 15;

const paths = process.argv.length > 2 ? process.argv.slice(2) : ['docs', 'package-lock.json'];
const files = paths
  .flatMap(filesAt)
  .map((path) => readFileSync(path, 'utf8'))
  .filter((text) => !text.includes('\0'));
const corpus = files.join('\n');
if (corpus.length <= 4 * EXACT_BYTES) throw new Error(`There is too little text in ${paths.join(', ')} to be sampled.`);

const exactTokens = (text: string) => countExactly(text, { disallowedSpecial: new Set() });
const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const excerpt = (length: number) => corpus.slice(randomInt(Math.max(1, corpus.length - length))).slice(0, length);
const base64 = (length: number) => randomBytes(length).toString('base64').slice(0, length);
const letters = (first: number, kinds: number, length: number) =>
  times(length, () => String.fromCodePoint(first + randomInt(kinds))).join('');
const cjk = (length: number) => letters(0x4e00, 20_000, length);
const textBlock = (text: string) => ({ type: 'text', text });
const row = (id: number) => ({ id, price: randomInt(100_000) / 100, note: excerpt(40), tags: ['new', base64(8)] });

loadTokenizer();
reportTimes();
reportErrors();

function filesAt(path: string): string[] {
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesAt(join(path, name))) : [path];
}

function reportTimes(): void {
  const ofText = (text: string) => ({ content: [textBlock(text)] });
  const tree = (depth: number): unknown => (depth === 0 ? row(depth) : times(4, () => tree(depth - 1)));
  const shapes: Record<string, () => JsonObject> = {
    'the files, 16 MB': () => ofText(corpus.repeat(Math.ceil((16 * MB) / corpus.length))),
    'base64, 16 MB': () => ofText(base64(16 * MB)),
    'random CJK, 3 MB': () => ofText(cjk(MB)),
    'random CJK in both forms': () => ({ ...ofText(cjk(MB / 8)), structuredContent: { text: cjk(MB / 8) } }),
    'random emoji, 1 MB': () => ofText(letters(0x1f600, 80, MB / 4)),
    'one word, 4 KB': () => ofText(letters(0x61, 26, EXACT_BYTES / 2)),
    'one word, 8 KB': () => ofText(letters(0x61, 26, EXACT_BYTES)),
    'one word, 1 MB': () => ofText(letters(0x61, 26, MB)),
    'spaces, 16 MB': () => ofText(' '.repeat(16 * MB)),
    '50,000 small blocks': () => ({ content: times(50_000, () => textBlock(excerpt(60))) }),
    '500,000 small blocks': () => ({ content: times(500_000, () => textBlock(excerpt(20))) }),
    '50,000 links': () => ({ content: times(50_000, (id) => ({ type: 'resource_link', uri: `file:///${id}` })) }),
    '2,000 resources of 8 KB': () => ({
      content: times(2000, (id) => ({ type: 'resource', resource: { uri: `file:///${id}`, text: excerpt(8000) } })),
    }),
    'structured, 100,000 rows': () => ({ structuredContent: { rows: times(100_000, row) } }),
    'structured, a tree of 65,536 rows': () => ({ structuredContent: { tree: tree(8) } }),
    'structured, a string of 16 MB': () => ({ structuredContent: { file: base64(16 * MB) } }),
    'structured, 20,000 keys': () => ({ structuredContent: Object.fromEntries(times(20_000, (id) => [`k${id}`, id])) }),
    'structured, 200,000 keys': () => ({
      structuredContent: Object.fromEntries(times(200_000, (id) => [`k${id}`, id])),
    }),
  };
  const rows = Object.entries(shapes).map(([name, make]) => {
    // The value is parsed from the wire, as a gateway would have it.
    const wire = JSON.stringify(make());
    const { processorMs: parseMs, value: result } = timed(() => JSON.parse(wire) as JsonObject);
    const rounds = times(ROUNDS, () => timed(() => resultTokens(result)));
    const timesMs = rounds.map(({ ms }) => ms);
    const processor = median(rounds.map(({ processorMs }) => processorMs));
    const figures = {
      processor,
      median: median(timesMs),
      worst: Math.max(...timesMs),
      'processor, to parse it': parseMs,
    };
    return [name, rounded(figures)] as const;
  });
  console.log(`Milliseconds to count one result, of ${ROUNDS} rounds`);
  console.table(Object.fromEntries(rows));
}

function reportErrors(): void {
  const ofText = (text: string) => estimateTokens(text) / exactTokens(text);
  const ofJson = (value: unknown) => resultTokens({ structuredContent: value }) / exactTokens(JSON.stringify(value));
  const ofBlocks = (texts: string[]) =>
    resultTokens({ content: texts.map(textBlock) }) / texts.reduce((sum, text) => sum + exactTokens(text), 0);
  const makers = [excerpt, excerpt, base64, (length: number) => cjk(length / 4).replace(/.{20}/g, '$&。')];
  const mixed = () =>
    times(randomInt(2, 20), () => makers[randomInt(makers.length)]!(randomInt(5000, 20_000))).join('\n');
  const periodic = (half: number) => (excerpt(half) + base64(half)).repeat(2 ** 17 / half);
  const ratios = {
    'whole files': files.filter((text) => Buffer.byteLength(text) > EXACT_BYTES).map(ofText),
    'JSON files, as structured content': files.flatMap(jsonIn).map(ofJson),
    'excerpts of 9 to 200 KB': times(200, () => ofText(excerpt(randomInt(9000, 200_000)))),
    'mixed with base64 and CJK': times(50, () => ofText(mixed())),
    'periodic, with base64': times(50, (index) => ofText(periodic(2 ** (5 + (index % 10))))),
    '5,000 small blocks': times(20, () => ofBlocks(times(5000, () => excerpt(randomInt(1, 100))))),
    'structured rows': times(20, () => ofJson({ rows: times(randomInt(200, 10_000), row) })),
  };
  const rows = Object.entries(ratios)
    .filter(([, some]) => some.length > 0)
    .map(([name, some]) => {
      const errors = some.map((ratio) => Math.abs(ratio - 1) * 100);
      const figures = {
        bodies: some.length,
        median: median(errors),
        p95: quantile(errors, 0.95),
        worst: Math.max(...errors),
      };
      return [name, rounded({ ...figures, 'over 10': errors.filter((error) => error > 10).length })] as const;
    });
  console.log('Error of the estimate against the o200k count, in percent');
  console.table(Object.fromEntries(rows));
}

function jsonIn(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/** On a busy machine, the clock also counts the turns of other processes. */
function timed<Value>(run: () => Value): { ms: number; processorMs: number; value: Value } {
  const usage = process.cpuUsage();
  const startMs = performance.now();
  const value = run();
  const ms = performance.now() - startMs;
  const { user, system } = process.cpuUsage(usage);
  return { ms, processorMs: (user + system) / 1000, value };
}

function rounded(figures: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, Number(figure.toFixed(1))]));
}
