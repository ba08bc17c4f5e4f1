import { clipTokens } from '@sluice/tokens';
import { listingOf } from './listing.ts';
import type { Viewer } from './viewer.ts';

/** Claude Code keeps 2,048 characters of the instructions, and the servers' own come after these. */
const SERVERS_LENGTH = 900;
const DESCRIPTION_TOKENS = 15;

/** How Sluice's instructions open: what it is and what it holds. Only administrators' words are in it, and none of a server's. */
export async function introductionFor(viewer: Viewer): Promise<string> {
  const { view, snapshot } = viewer;
  const names = [...new Set([...view.findableServers, ...view.unconnected])].toSorted();
  if (names.length === 0) return 'Sluice is a gateway to MCP servers. None of their tools is granted to you yet.';

  let room = SERVERS_LENGTH;
  const named = names.filter((name) => (room -= name.length + 2) >= 0);
  const entries = named.map((name) => {
    const about =
      room > 0 && clipTokens(snapshot.servers.get(name)!.options.description.replace(/\s+/g, ' '), DESCRIPTION_TOKENS);
    return about && (room -= about.length + 3) >= 0 ? `${name} (${about})` : name;
  });
  const others = names.length > named.length ? `, and ${names.length - named.length} more` : '';
  const how = (await listingOf(viewer).searches())
    ? ', which you find with search_tools and call with execute_tool'
    : '';
  return [
    `Sluice is a gateway to the tools of these servers${how}: ${entries.join(', ')}${others}.`,
    view.unconnected.size > 0 &&
      "Some need the user's own account first, for which sluice_connect_account gives a link.",
    'When it cuts, masks, holds or refuses a call, it says so at the start of the result, or in its sluice_notice.',
  ]
    .filter(Boolean)
    .join(' ');
}
