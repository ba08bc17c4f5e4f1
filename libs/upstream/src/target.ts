import type { TlsIdentity } from '@sluice/egress';

/** How to reach a server, secrets included. It lives only in memory and in sealed tickets. */
export type Target = UrlTarget | CommandTarget;

export interface UrlTarget {
  readonly kind: 'url';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly tls?: TlsIdentity;
}

export interface CommandTarget {
  readonly kind: 'command';
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** With it, the command runs confined or not at all. */
  readonly isolation?: Isolation;
}

export interface Isolation {
  readonly folders: readonly Folder[];
  readonly network: boolean;
}

export interface Folder {
  readonly path: string;
  readonly writable: boolean;
}

/** `added` has names in lower case, and replaces a stored header however that is spelled. */
export function withHeaders(target: UrlTarget, added: Readonly<Record<string, string>>): UrlTarget {
  const kept = Object.entries(target.headers).filter(([name]) => !Object.hasOwn(added, name.toLowerCase()));
  return { ...target, headers: { ...Object.fromEntries(kept), ...added } };
}
