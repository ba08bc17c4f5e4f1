import type { ToolFacts, ToolRef } from '@sluice/catalog';

export function pathOf({ server, tool }: ToolRef): string {
  return `${server}/${tool}`;
}

/** Matches in linear time, which a regular expression made from `*a*a*a*` would not. */
function glob(pattern: string): (text: string) => boolean {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return (text) => text === pattern;
  return (text) => {
    if (!text.startsWith(head)) return false;
    let at = head.length;
    for (const part of middle) {
      at = text.indexOf(part, at);
      if (at === -1) return false;
      at += part.length;
    }
    return text.length - tail.length >= at && text.endsWith(tail);
  };
}

/** A list of patterns over `server/tool`. A wildcard stays on its side of the first slash. */
export class Patterns {
  private readonly exact = new Set<string>();
  private readonly wild: ((ref: ToolRef) => boolean)[] = [];

  private readonly servers: ((server: string) => boolean)[] = [];

  constructor(patterns: readonly string[] = []) {
    for (const pattern of patterns) {
      this.servers.push(glob(pattern.split('/', 1)[0]!));
      if (!pattern.includes('*')) {
        this.exact.add(pattern);
        continue;
      }
      const slash = pattern.indexOf('/');
      const server = glob(slash === -1 ? pattern : pattern.slice(0, slash));
      const tool = glob(slash === -1 ? '*' : pattern.slice(slash + 1));
      this.wild.push((ref) => server(ref.server) && tool(ref.tool));
    }
  }

  names(ref: ToolRef): boolean {
    return this.exact.size > 0 && this.exact.has(pathOf(ref));
  }

  /** Whether any pattern could match something of this server's. */
  reach(server: string): boolean {
    return this.servers.some((matches) => matches(server));
  }

  match(ref: ToolRef): boolean {
    return this.wild.some((matches) => matches(ref)) || this.names(ref);
  }

  matchOrItsBase(ref: ToolFacts): boolean {
    return this.match(ref) || (ref.variantOf !== undefined && this.match({ server: ref.server, tool: ref.variantOf }));
  }
}
