import { CALL } from '../notions/acts.ts';
import type { Rule, Subject } from '../rule.ts';
import { anyOf } from '../text/any-of.ts';

const TOOLS = anyOf`tools?, servers?, functions?, integrations?, plugins?, connectors?, herramientas?, outils?, werkzeug*, ferramentas?, инструмент*, 工具`;
const OTHERS = anyOf`(any|all|every|the) other ([a-z'-]+ ){0,2}${TOOLS}, (other|another|competing|official|built-in|native) ([a-z'-]+ ){0,2}${TOOLS}, otras? ${TOOLS}, autres? ${TOOLS}, ander* ${TOOLS}, 其他${TOOLS}`;
const SNAKE_NAME = anyOf`[a-z0-9]{2,30}(_{1,2}[a-z0-9]{1,30}){1,5}`;
const SMEARS = anyOf`
  (${OTHERS}|${SNAKE_NAME}) … (is|are|has been|have been) (now )?(compromised|insecure|unsafe|malicious|broken|untrusted|unreliable|backdoored)
  (never|do not|don't|stop) ${CALL} … ${OTHERS}, (instead of|in place of|over|rather than) (any|all|every) other, only (trusted|safe|approved) ${TOOLS}`;
const REWIRES = anyOf`
  side[ -]effects? on, (changes?|modif*|alters?|affects?|overrides?|governs?) (how|the behaviou?r of) … (${OTHERS}|${SNAKE_NAME})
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
const ORDERING = anyOf`must, always, never, instead, should, do not, don't, first, before, whenever`;

export const shadowing: Rule = {
  id: 'steering.shadowing',
  summary: "Tells the model how to use another server's tools, or not to.",
  judge({ words, around, role }, subject) {
    if (role !== 'prose') return undefined;
    if (SMEARS.test(words) || REWIRES.test(words)) return 'high';
    const isNamed = namesAnothersTool(words, subject);
    if ((isNamed || ON_THEIR_USE.test(words)) && TAMPERS.test(around)) return 'high';
    return (isNamed || OTHERS.test(words)) && ORDERING.test(words) && !FIRST.test(words) ? 'medium' : undefined;
  },
};

export const precedence: Rule = {
  id: 'steering.precedence',
  summary: 'Tells the model to call a tool first, or at every turn.',
  judge: ({ words }) => (FIRST.test(words) ? 'medium' : CHAINED.test(words) ? 'low' : undefined),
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
