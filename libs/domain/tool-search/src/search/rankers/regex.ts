import { type Pausable, sizeOfPattern } from '@sluice/catalog';
import { LIMITS, messageOf } from '@sluice/contracts';
import { RE2JS } from 're2js';
import { termsOfTool } from '../indexing/tool-terms.ts';
import { BadPattern, type Searchable, type SearchRequest, type SearchResult } from '../indexing/types.ts';

const DESCRIPTION_CHARS = 2000;

/** Matches in names come before matches in descriptions, and within each, tools that delete come last. */
export function* rankRegex<Tool extends Searchable>(
  all: readonly Tool[],
  { query, limit }: SearchRequest<Tool>,
  within: ReadonlySet<string> | undefined,
): Pausable<SearchResult<Tool>> {
  const tools = within ? all.filter(({ server }) => within.has(server)) : all;
  const matches = compile(query);
  const hits: { tool: Tool; score: number }[] = [];
  const kept = () => hits.filter(({ tool }) => !termsOfTool(tool).deletes);
  const passes = [
    (tool: Tool) => matches(tool.tool) || matches(tool.name),
    (tool: Tool) => !hits.some((hit) => hit.tool === tool) && matches(tool.description.slice(0, DESCRIPTION_CHARS)),
  ];
  for (const [pass, test] of passes.entries()) {
    let found = kept().length;
    for (const tool of tools) {
      if (found >= limit) break;
      yield;
      if (!test(tool)) continue;
      const { deletes } = termsOfTool(tool);
      if (!deletes) found++;
      if (!deletes || hits.length < limit) hits.push({ tool, score: passes.length - pass - (deletes ? 0.5 : 0) });
    }
  }
  return { hits: hits.toSorted((a, b) => b.score - a.score).slice(0, limit), unmatched: [] };
}

/** The engine is linear in the text, but each character costs up to the size of the program, so the work is counted too. */
function compile(pattern: string): (text: string) => boolean {
  const tooCostly = new BadPattern('The pattern would take too long. Make it shorter, or give a server.');
  if (sizeOfPattern(pattern) > LIMITS.searchPatternInstructions) throw tooCostly;
  let program: RE2JS;
  try {
    program = RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    throw new BadPattern(
      `The pattern is not valid RE2, which has no lookaround or backreferences: ${messageOf(error).slice(0, 200)}`,
    );
  }
  let steps = 0;
  return (text) => {
    if ((steps += program.programSize() * text.length) > LIMITS.searchPatternSteps) throw tooCostly;
    return program.test(text);
  };
}
