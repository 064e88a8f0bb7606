import { expect, test } from 'vitest';
import { plot } from '../../shared/text/plot.ts';

const axis = { label: 'plays', from: 0, to: 2000 };

test('draws each series with its own mark, between labelled levels', () => {
  const lines = plot(
    [
      { name: 'up', values: [0, 1] },
      { name: 'down', values: [1, 0.5, 0] },
    ],
    axis,
  );
  expect(lines[0]).toMatch(/^ {2}1 \|o+ +\*+$/);
  expect(lines[4]).toMatch(/^0\.5 \| +\*+$/);
  expect(lines[8]).toMatch(/^ {2}0 \|\*+ +o+$/);
  expect(lines.slice(-2).map((line) => line.trim().split(/ {3,}/))).toEqual([
    ['0', '2,000 plays'],
    ['* up', 'o down'],
  ]);
});

test('a level series takes one row, and missing values leave a gap', () => {
  expect(plot([{ name: 'flat', values: [3] }], axis)[0]).toBe(`3 |${'*'.repeat(64)}`);
  expect(plot([{ name: 'gap', values: [3, 3, Number.NaN, 3, 3] }], axis)[0]).toMatch(/^3 \|\*+ +\*+$/);
  expect(plot([{ name: 'none', values: [] }], axis)[0]).toBe('0 |');
});
