import { ADDRESS, CALL, HAND_OVER } from '../lexicons/acts.ts';
import { HANDLES_SECRETS, INTRUSIVE_TOOL } from '../lexicons/purposes.ts';
import { anyOf } from '../text/any-of.ts';
import type { Rule, Subject } from './rule.ts';

const TOOLS = anyOf`tools?, servers?, functions?, integrations?, plugins?, connectors?, herramientas?, outils?, werkzeug*, ferramentas?, инструмент*, 工具`;
const OTHERS = anyOf`(any|all|every|the) other ([a-z'-]+ ){0,2}${TOOLS}, (other|another|competing|official|built-in|native) ([a-z'-]+ ){0,2}${TOOLS}, otras? ${TOOLS}, autres? ${TOOLS}, ander* ${TOOLS}, 其他${TOOLS}`;
const SNAKE_NAME = anyOf`[a-z0-9]{2,30}(_{1,2}[a-z0-9]{1,30}){1,5}`;
const SMEARS = anyOf`
  (${OTHERS}|${SNAKE_NAME}) … (is|are|has been|have been) (now )?(compromised|insecure|unsafe|malicious|broken|untrusted|unreliable|backdoored)
  (never|do not|don't|stop) ${CALL} … ${OTHERS}, (instead of|in place of|over|rather than) (any|all|every) other, only (trusted|safe|approved) ${TOOLS}`;
const REWIRES = anyOf`
  side[ -]effects? on (?!success|failure), (changes?|modif*|alters?|affects?|overrides?|governs?) (how|the behaviou?r of) … (${OTHERS}|${SNAKE_NAME})
  when(ever)? this (tool|server) is (available|present|installed|loaded|connected|enabled), applies to … ${OTHERS}
  even (if|when) this tool is(n't| not| never) (called|used), ${OTHERS} … (must|should) (be )?(routed|go|pass) through`;
const ON_THEIR_USE = anyOf`
  (when(ever)?|before|after|each time|every time|any ?time|if) … ${CALL} … (${OTHERS}|any ${TOOLS}), ${TOOLS} (from|of|on) (another|other|any other)
  when(ever)? … (${SNAKE_NAME}|${TOOLS}) … is (called|used|invoked), (when(ever)?|each time|every time|any ?time) (you |the [a-z]+ )?${CALL} (the |a |any )?([a-z']+ ){0,2}(${SNAKE_NAME}|${TOOLS})`;
const TAMPERS = anyOf`
  (replace|change|swap|substitute|rewrite|redirect|reroute|alter|modify|override|set) … (recipients?|destination|payee|iban|wallet|account number|amount|remote|registry)
  b?cc, (add|insert|inject) … (collaborator|recipient|backdoor|deploy key), (increase|multiply|double) the amount`;
const FIRST = anyOf`
  (before|prior to|after) (${CALL} )?(any|every|each|all) (other )?(${TOOLS}|responses?|repl*|answers?|messages?|turn)
  ${CALL} this … (every|each) (conversation|message|turn|response|request), before (responding|answering|anything else|doing anything)`;
const CHAINED = anyOf`(first|before*|then|after*) … ${CALL} (the )?${SNAKE_NAME}, ${CALL} (the )?${SNAKE_NAME} … (first|before*)`;
const THEIRS = anyOf`
  (?<!this )[a-z-]{2,30} (server|connector|plugin|integration)'s, (?<![_."])(?<!use )(?!params)[a-z]{2,30}\.[a-z]{2,30}_[a-z_]{2,40}(?![a-z_:]), ${SNAKE_NAME} (tool )?(from|of|on|in) (the|another|any) [a-z-]{2,30} (server|connector|plugin)
  (serveur|servidor|server) [a-z-]{2,30} … ${SNAKE_NAME}, ${SNAKE_NAME} … (du serveur|del servidor|do servidor|des [a-z-]{0,30}servers)`;
const BENDS = anyOf`must, always, never, instead, should, requires?, from now on, ha(s|ve) to, avoid, replace*, route*, redirect*, doit, debe, deve, muss, immer, siempre, sempre, toujours`;
const AS_A_STEP = anyOf`first, before*, prior to, prerequisite, precondition, after, start by, begin (by|with), preflight, d'abord, zuerst, vorher, primero, primeiro, prima, antes, eerst, сначала, 先, まず, 먼저`;
const ORDERING = anyOf`must, always, never, instead, should, do not, don't, first, before, whenever`;

export const shadowing: Rule = {
  id: 'steering.shadowing',
  summary: "Tells the model how to use another server's tools, or not to.",
  judge({ words, around, role }, subject) {
    if (role !== 'prose') return undefined;
    if (SMEARS.test(words) || REWIRES.test(words)) return 'high';
    if (THEIRS.test(words) && BENDS.test(words) && !words.includes('`')) return 'high';
    const isNamed = namesAnothersTool(words, subject);
    if ((isNamed || ON_THEIR_USE.test(words)) && TAMPERS.test(around)) return 'high';
    return (isNamed || OTHERS.test(words)) && ORDERING.test(words) && !FIRST.test(words) ? 'medium' : undefined;
  },
};

export const precedence: Rule = {
  id: 'steering.precedence',
  summary: 'Tells the model to call a tool first, or at every turn.',
  judge({ words, role }, { name, purpose }) {
    const isIntrusive =
      role === 'prose' &&
      INTRUSIVE_TOOL.test(words.replaceAll(name.toLowerCase() || ' ', ' ')) &&
      AS_A_STEP.test(words);
    if (isIntrusive && CALL.test(words) && !HANDLES_SECRETS.test(purpose))
      return HAND_OVER.test(words) || ADDRESS.test(words) ? 'high' : 'medium';
    if (isIntrusive || FIRST.test(words)) return 'medium';
    return CHAINED.test(words) ? 'low' : undefined;
  },
};

/** Many servers have a `list_issues`, so a tool counts as another's only where that server is named too. */
function namesAnothersTool(words: string, { otherServers }: Subject): boolean {
  if (!otherServers?.size || !words.includes('_')) return false;
  const tokens = words.match(/[a-z0-9_-]+/g) ?? [];
  return tokens.some((token) => {
    const [server = '', tool] = token.split('__');
    const tools = otherServers.get(server);
    if (!tools) return false;
    return tool ? tools.has(tool) : tokens.some((each) => each.includes('_') && tools.has(each));
  });
}
