import type { Schemas } from '../api/client.ts';

type Overrides = Omit<Schemas['ServerOAuthClient'], 'clientId' | 'redirectUri'>;
type Choice<Name extends keyof Overrides> = NonNullable<Overrides[Name]> | '';
type Flag = 'true' | 'false' | '';

/** The overrides of OAuth as a form holds them. An empty field leaves the matter to the preset, or to discovery. */
export type OverridesDraft = {
  preset: Choice<'preset'>;
  issuer: string;
  authorizationEndpoint: string;
  tokenEndpoint: string;
  assumePkce: Flag;
  omitResource: Flag;
  dpop: Flag;
  authMethod: Choice<'authMethod'>;
  registration: Choice<'registration'>;
  authorizationParams: string;
};

const flagOf = (value: boolean | undefined): Flag => (value === undefined ? '' : `${value}`);
const booleanOf = (flag: Flag) => (flag === '' ? undefined : flag === 'true');

export function overridesDraftOf(stored: Overrides = {}): OverridesDraft {
  return {
    preset: stored.preset ?? '',
    issuer: stored.issuer ?? '',
    authorizationEndpoint: stored.authorizationEndpoint ?? '',
    tokenEndpoint: stored.tokenEndpoint ?? '',
    assumePkce: flagOf(stored.assumePkce),
    omitResource: flagOf(stored.omitResource),
    dpop: flagOf(stored.dpop),
    authMethod: stored.authMethod ?? '',
    registration: stored.registration ?? '',
    authorizationParams: new URLSearchParams(stored.authorizationParams).toString(),
  };
}

export function overridesOf(draft: OverridesDraft): Overrides {
  const params = draft.authorizationParams.trim();
  return {
    preset: draft.preset || undefined,
    issuer: draft.issuer.trim() || undefined,
    authorizationEndpoint: draft.authorizationEndpoint.trim() || undefined,
    tokenEndpoint: draft.tokenEndpoint.trim() || undefined,
    assumePkce: booleanOf(draft.assumePkce),
    omitResource: booleanOf(draft.omitResource),
    dpop: booleanOf(draft.dpop),
    authMethod: draft.authMethod || undefined,
    registration: draft.registration || undefined,
    authorizationParams: params ? Object.fromEntries(new URLSearchParams(params)) : undefined,
  };
}
