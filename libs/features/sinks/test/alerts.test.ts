import { RECORD_KINDS, SinkFilter } from '@sluice/contracts';
import { expect, it } from 'vitest';
import { passes } from '../src/filter.ts';

it('gives a sink of alerts the stops of variants, and every sink a restore', () => {
  const picked = (filter) =>
    ['variant.stopped', 'variant.resumed', 'audit.restore', 'admin.variant.update'].map((kind) =>
      passes({ kind }, filter),
    );

  expect(picked({ alerts: true })).toEqual([true, true, true, false]);
  expect(picked({ kinds: ['tool.call'] })).toEqual([false, false, true, false]);
});

it('lets a filter name every kind of record', () => {
  expect(Object.keys(RECORD_KINDS).filter((kind) => !SinkFilter.safeParse({ kinds: [kind] }).success)).toEqual([]);
});
