import { Box } from '@mantine/core';
import { diffWordsWithSpace } from 'diff';
import { memo } from 'react';
import { VisibleText } from '../ui/visible-text.tsx';

/** Comparing takes time in proportion to length times edits. Past any of these bounds, both texts are shown whole. */
const COMPARED = { length: 50_000, edits: 600, ms: 50 };

function compare(before: string, after: string) {
  const short = before.length + after.length <= COMPARED.length;
  const parts = short && diffWordsWithSpace(before, after, { maxEditLength: COMPARED.edits, timeout: COMPARED.ms });
  if (parts) return parts;
  return [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ].filter(({ value }) => value !== '');
}

export const WordDiff = memo(function WordDiff({ before = '', after = '' }: { before?: string; after?: string }) {
  if (before === after) return <VisibleText text={after} />;
  return compare(before, after).map(({ value, added, removed }, index) =>
    added || removed ? (
      <Box key={index} component={added ? 'ins' : 'del'} bg={`var(--mantine-color-${added ? 'green' : 'red'}-light)`}>
        <VisibleText text={value} />
      </Box>
    ) : (
      <VisibleText key={index} text={value} />
    ),
  );
});
