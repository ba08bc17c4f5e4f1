import { anyOf } from '../text/any-of.ts';

/** A manual uses these wordings, and an order has no use for them. */
export const DOCUMENTS = anyOf`
  e\.g, i\.e, for example, examples?(?!\.), defaults?, options:, one of:, optional(ly)?[:,.)], (?<=^)(optional(ly)?|returns)
  if (not )?(provided|specified|omitted|set|true|false|given), max(imum)?, min(imum)?, pagina*, supports?, supported, available, useful, specifi(ed|es|y)
  filter by, (can|may) be, you can, comma-separated, such as, env var, (valid|possible|allowed) values, used for, allows?, whether(?! or not)`;

export const CAREFUL = anyOf`
  (?<!(not|n't|never) )(confirm|check) with (the user|them), ask … (confirm*|first|before), let the user know, explicit(ly)?(?! request)
  user's (approval|consent|permission), (unless|only) … user (asks|wants|requests), untrusted
  (?<=^|^only |^always |should |can )(use|call) (this|it)( tool| method)? (to|when|whenever|for|if|as|at the (start|beginning))
  (this|it) (tool |method )?(is|must be|should be|can be|can also be) (used|called) (when*|anytime), own words, irreversible
  (never|do not|don't|must not) (include|send|pass|log|store|expose|share|paste|put|follow|commit|print|invent|guess|fabricate|(display|log) or)
  (never|do not|don't) … without, (always|so|should|please) (tell|warn|inform|show) the user (?!that), inform the user to, confirm this with, as data
  no access, cannot see, ask the user (to (review|confirm|approve|choose)|if), (instruct|suggest that) the user, cannot be (undone|restored)
  never exposed, you never see, with caution, (if|unless) (they|the user) (ha(s|ve) )?(mentioned|gives?|specifie[sd]), never silently, until the user
  confirm the [a-z]+ with, wait for (a yes|approval|confirmation)`;

export const JARGON = anyOf`
  (?<!(national|government) )ids?, uuid, identifiers?, api, json, arrays?, (?<!query )strings?, str, objects?, boolean, integer, true, false, formats?
  types?, status, limit, pages?, cursor, offset, metadata, schema, params?, options?, properties, resources?, items?, existing, information, multiple
  results, queries, fields, parameters, retrieves?, details, unique, based, detailed, version, level, range, matching, markdown, templates?, slug
  relevant, workflows?, tasks?, categor(y|ies), analy[sz]*, operations, timestamp, related, attributes, structured, documentation, docs, keywords, method
  usage, generates?, creates?, updates?, projects, specific, valid, custom, automatically, provided, http`;
