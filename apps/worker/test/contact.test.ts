import { expect, it } from 'vitest';
import { Contact } from '../src/audit/contact.ts';

/** Whether contact is established after a pass in each second of a stretch. */
function after(contact, fromSecond, toSecond) {
  for (let second = fromSecond; second <= toSecond; second++) contact.made(Date.UTC(2026, 0) + second * 1000);
  return contact.isEstablished;
}

it('gives gateways ten seconds after a start, a failure and a silence', () => {
  const contact = new Contact();
  expect([after(contact, 0, 9), after(contact, 10, 10)]).toEqual([false, true]);
  contact.lost();
  expect([contact.isEstablished, after(contact, 11, 20), after(contact, 21, 21)]).toEqual([false, false, true]);
  expect([after(contact, 60, 69), after(contact, 70, 70)]).toEqual([false, true]);
});
