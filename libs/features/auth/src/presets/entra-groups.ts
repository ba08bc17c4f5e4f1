import type { ClaimMapping } from '@sluice/contracts';
import type { Fetch } from '@sluice/mcp-client';
import { z } from 'zod';

const Listed = z.object({ value: z.array(z.string()) });
const Refused = z.object({ error: z.object({ message: z.string() }) });

/** Graph lists only ids, which would match nothing where Entra is set to send the groups' names. */
export function mapsObjectIds({ groupsClaim, groupRoles }: ClaimMapping): boolean {
  return groupsClaim === 'groups' && Object.keys(groupRoles).every((group) => z.guid().safeParse(group).success);
}

/**
 * Asks Microsoft Graph for the groups of the token's person. Entra's user info is on the Graph host of its cloud, whereas
 * the URL in the token's `_claim_sources` may be that of the retired Azure AD Graph.
 */
export async function fetchEntraGroups(userInfoUrl: string, accessToken: string, fetch: Fetch): Promise<string[]> {
  const response = await fetch(new URL('/v1.0/me/getMemberObjects', userInfoUrl).href, {
    method: 'POST',
    headers: { authorization: `Bearer ${accessToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ securityEnabledOnly: false }),
  });
  const body: unknown = await response.json().catch(() => undefined);
  const groups = Listed.safeParse(body).data?.value;
  if (response.ok && groups) return groups;
  const reason = Refused.safeParse(body).data?.error.message ?? `It answered ${response.status}.`;
  throw new Error(`Entra left the groups out, and Microsoft Graph did not list them. ${reason}`);
}
