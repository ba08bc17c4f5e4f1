import { Mark } from '@mantine/core';

/** These characters draw nothing, pass for a plain space or reorder their neighbours. Tabs and line feeds are left alone. */
const INVISIBLE = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Each mark is an element, and a text may be all invisible characters. Past this many, they are spelled out unmarked. */
const MARKS = 500;

function nameOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Somebody else's text, with each character that a reader would miss shown as its code point. */
export function VisibleText({ text }: { text: string }) {
  // The pattern captures, so every second piece is one invisible character.
  const pieces = text.split(INVISIBLE);
  const rest = pieces.slice(MARKS * 2).map((piece, at) => (at % 2 === 0 ? piece : `⟨${nameOf(piece)}⟩`));
  return (
    <span style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {pieces.slice(0, MARKS * 2).map((piece, at) =>
        at % 2 === 0 ? (
          piece
        ) : (
          <Mark key={at} color="orange" ff="monospace" fz="0.85em" px={2} mx={1} title="An invisible character">
            {nameOf(piece)}
          </Mark>
        ),
      )}
      {rest.join('')}
    </span>
  );
}
