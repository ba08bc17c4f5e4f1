import { expect, it } from 'vitest';
import { LightSignal } from '../src/model/light-signal.ts';

it('tells each listener of an abort once, a late one too, and none that was removed', async () => {
  const signal = new LightSignal();
  const heard = [];
  const removed = () => heard.push('removed');
  signal.addEventListener('abort', () => heard.push('first'));
  signal.addEventListener('abort', removed);
  signal.addEventListener('abort', () => heard.push('second'));
  signal.removeEventListener('abort', removed);
  expect(signal.aborted).toBe(false);

  signal.abort();
  signal.abort();
  signal.addEventListener('abort', () => heard.push('late'));
  await Promise.resolve();

  expect(signal.aborted).toBe(true);
  expect(heard).toEqual(['first', 'second', 'late']);
});
