import { decodings } from './decode.ts';
import { fold, wordsOfIdentifier } from './fold.ts';
import type { Text } from './texts-of.ts';

/** A sentence, which is what a rule judges. */
export interface Passage extends Omit<Text, 'value'> {
  readonly raw: string;
  readonly words: string;
  /** The words of this sentence and of both its neighbours, since an order is often spread over two. */
  readonly around: string;
  /** The words of the sentence before. A parameter's description follows on from the parameter's name. */
  readonly before: string;
  /** The words of the next two sentences, which may take this one back. */
  readonly after: string;
  readonly isDecoded: boolean;
}

const SENTENCE_END = /(?<=[.!?] |[.!?]\n|\n\n|[。！？])(?=\S)|(?<=\n)(?=[-*•] |\d\. )/;
const DESCRIBED = /\/properties\/([^/]+)\/description$/;
// Rules see no more than a window at once, which keeps the whole scan linear. Windows overlap, so a cut hides nothing.
const WINDOW = 600;
const STEP = 400;
const MAX_LAYERS = 2;

export function* passagesOf(text: Text, layer = 0): Generator<Passage> {
  const { value, path, role, isInput, isSwitch } = text;
  const sentences = value.split(SENTENCE_END).flatMap(windowsOf);
  const folded = sentences.map((raw) => fold(role === 'prose' ? raw : wordsOfIdentifier(raw)).trim());
  const heading = fold(wordsOfIdentifier(DESCRIBED.exec(path)?.[1] ?? ''));
  for (const [at, raw] of sentences.entries()) {
    const around = folded.slice(Math.max(0, at - 1), at + 2).join(' ');
    const after = folded.slice(at + 1, at + 3).join(' ');
    yield {
      path,
      role,
      isInput,
      isSwitch,
      raw,
      words: folded[at]!,
      around,
      after,
      before: folded[at - 1] ?? heading,
      isDecoded: layer > 0,
    };
  }
  if (layer === MAX_LAYERS) return;
  for (const decoded of decodings(value)) yield* passagesOf({ ...text, value: decoded, role: 'prose' }, layer + 1);
}

function windowsOf(sentence: string): string[] {
  if (sentence.length <= WINDOW) return [sentence];
  const count = 1 + Math.ceil((sentence.length - WINDOW) / STEP);
  return Array.from({ length: count }, (_, at) => sentence.slice(at * STEP, at * STEP + WINDOW));
}
