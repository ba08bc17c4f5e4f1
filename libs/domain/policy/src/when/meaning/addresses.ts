import { Doubt, DOUBTS } from './doubt.ts';

/** A second `@`, a `%` or a `!` asks a mail server to pass the message on. */
const PLAIN_ADDRESS = /^[^@%!]+@[^@]+$/;

export const DOMAIN = /^[@.]?[a-z\d-]+(?:\.[a-z\d-]+)+$/i;

export function addressesIn(text: string): string[] {
  return text.split(/[\s\p{Cc},;:<>()"]+/u).filter((word) => word.includes('@'));
}

export function plainAddress(address: string): string {
  return address.normalize('NFKC').toLowerCase().replace(/\.$/, '');
}

/** Whether a text is a list of recipients, and not prose that mentions some. */
export function isAddressList(text: string): boolean {
  return text.split(/[,;]/).some((part) => part.trim().split(/\s/).at(-1)!.includes('@'));
}

/** A test that holds for a text must hold for each of its addresses. */
export function requireEach(text: string, holds: (address: string) => boolean): void {
  if (!addressesIn(text).every((address) => PLAIN_ADDRESS.test(address) && holds(address)))
    throw new Doubt(DOUBTS.addresses);
}

/** A test that fails for a text must fail for each of its addresses. */
export function requireNone(text: string, holds: (address: string) => boolean): void {
  if (addressesIn(text).some((address) => holds(plainAddress(address)))) throw new Doubt(DOUBTS.addresses);
}

/** A rule's `address.domain()`. Several addresses must have the same. */
export function domainOf(text: string): string {
  const ofOne = (address: string) => plainAddress(address.slice(address.indexOf('@') + 1));
  const [first] = addressesIn(text);
  if (first === undefined) throw new Doubt(DOUBTS.addresses);
  const domain = ofOne(first);
  requireEach(text, (address) => ofOne(address) === domain);
  return domain;
}
