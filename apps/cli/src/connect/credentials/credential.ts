/** What proves to the gateway who is calling. */
export interface Credential {
  /** Returns undefined before the first sign-in. */
  bearer(): Promise<string | undefined>;
  /** Tries for a better bearer than the one that got a 401. Only if `attended` may it open a browser. */
  replace(refused: string | undefined, attended: boolean): Promise<boolean>;
  /** Tries for the scopes that a 403 names in its `WWW-Authenticate`. */
  widen(challenge: string): Promise<boolean>;
  /** The user is shown this advice if the gateway still refuses the credential. */
  readonly advice: string;
}
