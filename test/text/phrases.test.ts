import { expect, test } from 'vitest';
import { formatCount } from '../../shared/text/phrases.ts';

test.each([0, 999, 1000, -1234567, 0.0004, 1234.5678, 1e15])('formatCount writes %d as English does', (count) => {
  expect(formatCount(count)).toBe(count.toLocaleString('en-US'));
});
