export interface Challenge {
  readonly resourceMetadata: string | undefined;
  readonly scopes: readonly string[];
  readonly error: string | undefined;
}

const PARAMETER = /(?:^|[\s,])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;

export function readChallenge(header = ''): Challenge {
  const bearer = /(?:^|,)\s*bearer\b(.*)/i.exec(header)?.[1] ?? '';
  const parameters = [...bearer.matchAll(PARAMETER)];
  const valueOf = (name: string) => {
    const found = parameters.find((parameter) => parameter[1]!.toLowerCase() === name);
    return found?.[2]?.replace(/\\(.)/g, '$1') ?? found?.[3];
  };
  return {
    resourceMetadata: valueOf('resource_metadata'),
    scopes: splitScopes(valueOf('scope')),
    error: valueOf('error'),
  };
}

export function splitScopes(scope = ''): string[] {
  return scope.split(' ').filter(Boolean);
}
