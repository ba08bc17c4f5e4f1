import type { AppChoice } from '../apps/choose-apps.ts';
import { Field, type ToolTerms } from '../indexing/tool-terms.ts';
import type { Concept } from '../query/concepts.ts';
import type { Query } from '../query/parse-query.ts';
import { setOf } from '../vocabulary/terms.ts';
import { PLAIN_VERBS } from '../vocabulary/verbs.ts';

/** How a tool meets a query. Shares run from 0 to 1. */
export interface Fit {
  readonly action: 'same' | 'contrary' | 'unknown';
  /** How clearly the tool has the query's verb, if that says more than its action ("invite", "restore"). */
  readonly verb: number | undefined;
  /** The share of the query's nouns, by IDF, that the tool has. */
  readonly nouns: number;
  /** The share of the tool's name that the query has, and the same without its verbs. */
  readonly name: number;
  readonly objects: number;
}

const NAME_BONUS = 0.4;
const SAME_ACTION = 1.25;
const CONTRARY_ACTION = 0.45;
/** Keywords without a verb mostly ask to see something. */
const UNASKED_WRITE = 0.7;
const MIN_NOUNS = 0.3;
/** These words narrow a request, and no tool is expected to have them. */
const MODIFIERS =
  setOf(`all new every each one existing up out off down back who today tomorrow yesterday week month year last next
  latest recent upcoming past earlier previous current daily weekly monthly old blank empty`);

export function fitOf(tool: ToolTerms, concepts: readonly Concept[], query: Query): Fit {
  const said = concepts.filter(({ word }) => word.role !== 'value');
  const shareOf = (terms: readonly string[]) =>
    terms.reduce((sum, term) => sum + Math.max(0, ...said.map((concept) => concept.terms.get(term) ?? 0)), 0) /
    terms.length;
  const verb = concepts.find(({ word }) => word.stem === query.verb?.stem);
  const nouns = said.filter(
    ({ word }) => word !== verb?.word && word.role === 'request' && !word.proper && !MODIFIERS.has(word.text),
  );
  const total = nouns.reduce((sum, { idf }) => sum + idf, 0);
  return {
    action: actionOf(tool, query),
    verb: verb && !PLAIN_VERBS.has(verb.word.text) ? strengthOf(verb, tool) : undefined,
    nouns: total === 0 ? 1 : nouns.reduce((sum, noun) => sum + noun.idf * strengthOf(noun, tool), 0) / total,
    name: tool.name.length === 0 ? 0 : shareOf(tool.name),
    objects: tool.objects.length === 0 ? 1 : shareOf(tool.objects),
  };
}

export function factorOf(fit: Fit, tool: ToolTerms, query: Query): number {
  const unaskedWrite =
    query.actions.length === 0 && query.form !== 'sentence' && tool.actions.size > 0 && !tool.actions.has('read');
  const byAction = { same: SAME_ACTION, contrary: CONTRARY_ACTION, unknown: unaskedWrite ? UNASKED_WRITE : 1 };
  return (1 + NAME_BONUS * fit.name) * (tool.hasVerb ? byAction[fit.action] : 1);
}

/** Whether a tool does what was asked, rather than only sharing words with it. The bar is higher once an app is named. */
export function answers(fit: Fit, tool: ToolTerms, query: Query, app: AppChoice): boolean {
  if (!app.allows) return query.form === 'sentence' || fit.nouns > 0 || Boolean(fit.verb);

  const writes = query.actions.length > 0 && !query.actions.includes('read');
  if (fit.action === 'contrary' && (tool.hasVerb || (writes && !app.absent))) return false;
  // The named app is not connected, so this is another app's tool that works with it.
  if (app.absent) return !tool.hasVerb || (fit.action === 'same' && fit.objects === 1 && fit.nouns >= MIN_NOUNS);

  // What a sentence asks to see is mostly data, whose words no tool has.
  if (!writes && query.form === 'sentence' && fit.verb !== 0) return true;
  if (!writes) return fit.nouns >= MIN_NOUNS || (!query.verb && fit.objects > 0 && fit.nouns > 0);
  if (fit.verb === 0 || (fit.action !== 'same' && query.actions.every((action) => action === 'remove'))) return false;
  const onObject = fit.objects > 0 || (fit.verb ?? 0) > 0.5;
  if (query.form === 'sentence') return onObject || fit.nouns >= MIN_NOUNS;
  return onObject ? fit.nouns >= MIN_NOUNS : fit.nouns === 1 && fit.name > 0.5;
}

function actionOf(tool: ToolTerms, { actions, verb }: Query): Fit['action'] {
  if (actions.length === 0 || tool.actions.size === 0) return 'unknown';
  if (actions.some((action) => tool.actions.has(action))) return 'same';
  // A tool may have the query's verb as a noun, as `create_refund` has for "refund payment".
  const namedForVerb = verb && tool.name.includes(verb.stem) && !tool.actions.has('read');
  return namedForVerb ? 'unknown' : 'contrary';
}

function strengthOf({ terms }: Concept, tool: ToolTerms): number {
  let strength = 0;
  for (const [term, likeness] of terms) {
    const fields = tool.stems.get(term)?.fields ?? 0;
    strength = Math.max(strength, likeness * (fields === 0 ? 0 : fields === Field.rest ? 0.5 : 1));
  }
  return strength;
}
