/**
 * A value that a server may read in another way than the rule does. It is thrown, and not answered with false, so that
 * it denies under `!` too. The message is for the model, and never quotes the value.
 */
export class Doubt extends Error {}

export const DOUBTS = {
  climbs: 'a path has a ".." segment; write it without one',
  spelling: 'a path, URL or address can be read in more than one way; spell it plainly',
  folder: "a path only begins like the rule's folder, and is not within it",
  host: "a URL only begins like the rule's host, and leads to another",
  url: 'a URL needs a scheme and a host, and no user name, backslash or space',
  addresses: 'a text holds an address that is not plain, or several that the rule treats differently',
} as const;
