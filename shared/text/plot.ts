import { formatCount } from './phrases.ts';

export interface Series {
  name: string;
  /** Evenly spaced along the horizontal axis. A value that is not finite leaves a gap. */
  values: readonly number[];
}

/** What the horizontal axis counts, and where it starts and ends. */
export interface Axis {
  label: string;
  from: number;
  to: number;
}

const WIDTH = 64;
const HEIGHT = 9;
const MARKS = '*o+x#@%&';

/** A line plot of a few series on one scale, in plain ASCII, with a legend. Where lines meet, the first one shows. */
export function plot(series: readonly Series[], axis: Axis): string[] {
  const lines = series.map(({ values }) => resample(values));
  const finite = lines.flat().filter(Number.isFinite);
  const [low, high] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const height = formatLevel(low) === formatLevel(high) ? 1 : HEIGHT;
  const rowOf = (value: number): number => Math.round(((high - value) / (high - low || 1)) * (height - 1));

  const rows = Array.from({ length: height }, (_, row) => {
    const marks = Array.from({ length: WIDTH }, (_, column) => {
      const shown = lines.findIndex((line) => rowOf(line[column]) === row);
      return shown < 0 ? ' ' : markOf(shown);
    });
    const level = high - ((high - low) * row) / (HEIGHT - 1);
    return { label: row % 4 === 0 ? formatLevel(level) : '', marks: marks.join('') };
  });
  const margin = ' '.repeat(Math.max(...rows.map(({ label }) => label.length)));
  const [from, to] = [formatCount(axis.from), `${formatCount(axis.to)} ${axis.label}`];
  return [
    ...rows.map(({ label, marks }) => `${label.padStart(margin.length)} |${marks}`.trimEnd()),
    `${margin} +${'-'.repeat(WIDTH)}`,
    `${margin}  ${from}${to.padStart(WIDTH - from.length)}`,
    `${margin}  ${series.map(({ name }, index) => `${markOf(index)} ${name}`).join('   ')}`,
  ];
}

/** One value for each column, by linear interpolation. */
function resample(values: readonly number[]): number[] {
  return Array.from({ length: WIDTH }, (_, column) => {
    const at = (column * (values.length - 1)) / (WIDTH - 1);
    const before = values[Math.floor(at)];
    return before + (values[Math.ceil(at)] - before) * (at % 1);
  });
}

function markOf(index: number): string {
  return MARKS[index % MARKS.length];
}

function formatLevel(level: number): string {
  return String(Number(level.toPrecision(3)));
}
