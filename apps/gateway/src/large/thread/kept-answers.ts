import { EncodedJson, parseJson } from '@sluice/protocol';
import { type Capture, resultPayloadText } from '../../audit/payload-text.ts';
import type { Outcome } from '../../call/call.ts';
import { fromPieces, type Pieces, toCompressedPieces } from '../../results/pieces.ts';
import { type Packed, Packer, REPLY } from '../jobs/pack.ts';
import { moved } from './moved.ts';

/** The text of a slow call's answer, ready to be stored. */
export function piecesOfJson(chunks: readonly Uint8Array[]): Pieces {
  const text = toCompressedPieces(new EncodedJson(chunks).toString());
  return moved(
    text,
    text.pieces.map(({ buffer }) => buffer),
  );
}

/** Such an answer as it was before, with its payload for the record of the call that collects it. */
export function openKeptAnswer({
  pieces,
  capture,
}: {
  pieces: readonly Uint8Array[];
  capture: Capture | undefined;
}): Packed {
  const kept = parseJson(fromPieces(pieces)) as Pick<Outcome, 'reply'>;
  const { result } = kept.reply;
  const packer = new Packer();
  const payload = capture && result && resultPayloadText(result, capture);
  return moved(packer.pack({ ...kept, payload }, { reply: REPLY, payload: 'text' }), packer.buffers);
}
