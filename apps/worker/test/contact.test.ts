import { expect, it } from 'vitest';
import { Contact } from '../src/audit/contact.ts';

const timeOf = (second) => Date.UTC(2026, 0) + second * 1000;

it('gives gateways ten seconds after a start, a failure and a silence', () => {
  const contact = new Contact();
  const afterPasses = (from, to) => {
    for (let second = from; second <= to; second++) contact.made(timeOf(second));
    return contact.isEstablished(timeOf(to));
  };

  expect([afterPasses(0, 9), afterPasses(10, 10)]).toEqual([false, true]);
  contact.lost();
  expect([contact.isEstablished(timeOf(10)), afterPasses(11, 20), afterPasses(21, 21)]).toEqual([false, false, true]);
  expect([contact.isEstablished(timeOf(60)), afterPasses(60, 69), afterPasses(70, 70)]).toEqual([false, false, true]);
});
