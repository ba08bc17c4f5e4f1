import type { CatalogTool } from '@sluice/catalog';
import { clipTokens } from '@sluice/tokens';
import type { Row } from './search-rows.ts';
import { wordsOf } from './search/vocabulary/terms.ts';

const FEW = 3;
const LABEL_TOKENS = 5;

/** A row lists a few accounts. If there are more, it gives their count, and the one that the query names best. */
export function withAccounts(row: Row, { choices, choiceArgument, server }: CatalogTool, query: string): Row {
  if (!choices) return row;
  const asked = new Set(wordsOf(query).filter((word) => word !== server));
  const ranked = choices
    .map((choice) => ({
      choice,
      score: wordsOf(`${choice.value} ${choice.label}`).filter((word) => asked.has(word)).length,
    }))
    .toSorted((a, b) => b.score - a.score);
  const standsOut = ranked[0]!.score > ranked[1]!.score ? [ranked[0]!.choice] : [];
  const shown = (choices.length <= FEW ? choices : standsOut).map(
    ({ value, label }) => `${value} (${clipTokens(label, LABEL_TOKENS)})`,
  );
  const count = choices.length > FEW ? choices.length : undefined;
  return {
    fields: {
      ...row.fields,
      ...(shown.length > 0 && { connections: shown }),
      ...(count && { connectionCount: count }),
    },
    line: `[${choiceArgument}: ${[...shown, ...(count ? [`${count} in all`] : [])].join(', ')}] ${row.line}`,
  };
}
