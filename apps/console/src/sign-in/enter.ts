import { BASE_URL } from '../api/client.ts';

/** Only a path in the console is followed. */
export function localPath(next: string | null): string {
  return next && /^\/[a-z][!-~]*$/.test(next) ? next : '/';
}

/** Entering loads a new page, so that nothing that was fetched for someone else stays in memory. */
export function enter(next: string | null): void {
  location.replace(BASE_URL + localPath(next));
}
