import { expect, it } from 'vitest';
import { isoTime, uuidV7 } from '../src/records/stamps.ts';

it('spells each time as a date would, and puts it first in an id', () => {
  for (let ms = Date.UTC(2026, 11, 31, 23, 58); ms < Date.UTC(2027, 0, 1, 0, 2); ms += 331) {
    const id = uuidV7(ms);

    expect(isoTime(ms)).toBe(new Date(ms).toISOString());
    expect(id).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
    expect(parseInt(id.slice(0, 8) + id.slice(9, 13), 16)).toBe(ms);
  }
});
