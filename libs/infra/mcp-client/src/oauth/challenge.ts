export interface Challenge {
  readonly resourceMetadata: string | undefined;
  readonly scopes: readonly string[];
  readonly error: string | undefined;
  /** True if the server offers the scheme `DPoP`, and not `Bearer`. */
  readonly requiresDpop: boolean;
}

const PARAMETER = /(?:^|[\s,])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;

export function readChallenge(header = ''): Challenge {
  const after = (scheme: string) => new RegExp(`(?:^|,)\\s*${scheme}(?![\\w=-])(.*)`, 'i').exec(header)?.[1];
  const [bearer, dpop] = [after('bearer'), after('dpop')];
  const parameters = [...`${bearer ?? ''}, ${dpop ?? ''}`.matchAll(PARAMETER)];
  const valueOf = (name: string) => {
    const found = parameters.find((parameter) => parameter[1]!.toLowerCase() === name);
    return found?.[2]?.replace(/\\(.)/g, '$1') ?? found?.[3];
  };
  return {
    resourceMetadata: valueOf('resource_metadata'),
    scopes: splitScopes(valueOf('scope')),
    error: valueOf('error'),
    requiresDpop: dpop !== undefined && bearer === undefined,
  };
}

export function splitScopes(scope = ''): string[] {
  return scope.split(' ').filter(Boolean);
}
