/** How to reach a server, secrets included. It lives only in memory and in sealed tickets. */
export type Target = UrlTarget | CommandTarget;

export interface UrlTarget {
  readonly kind: 'url';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

export interface CommandTarget {
  readonly kind: 'command';
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}
