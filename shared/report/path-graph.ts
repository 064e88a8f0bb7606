import type { Alert } from '../alerts/alert.ts';
import { sum } from '../numbers/lists.ts';
import { printable } from '../text/terminal.ts';
import { html, type Markup } from './html.ts';
import { type Arrival, arrivalsOf, pathTree, type Stop } from './path-tree.ts';

/** Sizes in pixels. Names are set in a 12px monospace font, so their width is known without a browser. */
const CHARACTER = 7.3;
const BADGE = 9;
const MARGIN = 22;
const LONGEST_NAME = 22;

interface Style {
  rowHeight: number;
  boxHeight: number;
  bend: number;
  zoom: number;
  /** Without them, a key gives each account's colour. */
  labels: boolean;
}

const ROOMY: Style = { rowHeight: 46, boxHeight: 30, bend: 34, zoom: 1.2, labels: true };
const COMPACT: Style = { rowHeight: 27, boxHeight: 21, bend: 24, zoom: 1, labels: false };
const MOST_ROOMY_HOPS = 12;

/** A drawing shrinks to fit the page up to this width, and past it scrolls. */
const WIDEST = 1250;

/** The path as a left-to-right graph. On a phone, a short path is an outline instead. */
export function pathGraph(alert: Alert): Markup {
  const roots = pathTree(alert);
  if (alert.hops.length <= MOST_ROOMY_HOPS) {
    return html`<div class="drawing roomy">${draw(roots, ROOMY)}</div><div class="outline">${outline(roots)}</div>`;
  }
  const accounts = new Map(arrivalsOf(alert).map(({ user, colour }) => [user, colour]));
  const keys = [...accounts].map(([user, colour]) => html`<span class="key ${colour}">${user}</span>`);
  return html`<p class="legend">${keys}</p><div class="drawing">${draw(roots, COMPACT)}</div>`;
}

interface Placed {
  stop: Stop;
  column: number;
  row: number;
  parent?: Placed;
}

interface Column {
  /** Where the lines into it straighten out, and where its boxes start. */
  lineX: number;
  boxX: number;
  boxWidth: number;
}

type Point = [x: number, y: number];

function draw(roots: readonly Stop[], style: Style): Markup {
  const { placed, rows } = place(roots);
  const columns = measure(placed, style);
  const rightOf = (column: number): number => columns[column].boxX + columns[column].boxWidth;
  const yOf = ({ row }: Placed): number => MARGIN + row * style.rowHeight;
  const [width, height] = [rightOf(columns.length - 1) + 1, 2 * MARGIN + (rows - 1) * style.rowHeight];
  const lines = placed.map((each) => {
    const { stop, parent, column } = each;
    const start: Point | undefined = parent && [rightOf(parent.column), yOf(parent)];
    return start && stop.arrival && line(stop.arrival, start, columns[column], yOf(each), style);
  });
  const boxes = placed.map((each) => box(each.stop, columns[each.column], yOf(each), style));
  const [fit, zoom] = width > WIDEST ? ['', 0.9] : ['fitted', style.zoom];
  // Some systems hide scroll bars.
  const hint = !fit && html`<small class="hint">The path goes on: scroll sideways.</small>`;
  return html`${hint}<svg class="graph ${fit}" role="img" aria-label="The path, as a graph. The timeline lists its hops." width="${width * zoom}" viewBox="0 0 ${width} ${height}">${lines}${boxes}</svg>`;
}

/** Each end of a branch takes a row, and a stop lies midway between its first and last branch. */
function place(roots: readonly Stop[]): { placed: Placed[]; rows: number } {
  const placed: Placed[] = [];
  let rows = 0;
  const add = (stop: Stop, parent?: Placed): number => {
    const here: Placed = { stop, parent, column: parent ? parent.column + 1 : 0, row: 0 };
    placed.push(here);
    const below = stop.onward.map((next) => add(next, here));
    here.row = below.length > 0 ? (below[0] + below[below.length - 1]) / 2 : rows++;
    return here.row;
  };
  for (const root of roots) add(root);
  return { placed, rows };
}

function measure(placed: readonly Placed[], { bend, labels }: Style): Column[] {
  const widths: { line: number; box: number }[] = [];
  for (const { stop, column } of placed) {
    const label = labels && stop.arrival?.newAccount ? textWidth(labelOf(stop.arrival)) + 4 : 0;
    widths[column] ??= { line: 0, box: 0 };
    widths[column].line = Math.max(widths[column].line, column === 0 ? 0 : bend + 2 * BADGE + label + 16);
    widths[column].box = Math.max(widths[column].box, textWidth(shortened(stop.host)) + 20);
  }
  return widths.map(({ line, box }, at) => {
    const left = 1 + sum(widths.slice(0, at).map((before) => before.line + before.box));
    return { lineX: left + bend, boxX: left + line, boxWidth: box };
  });
}

function line(hop: Arrival, [x, y]: Point, { lineX, boxX }: Column, endY: number, { labels }: Style): Markup {
  const middle = (x + lineX) / 2;
  const badgeX = lineX + BADGE;
  const badge = hop.switched
    ? html`<path class="badge" d="M${badgeX - 13} ${endY}l13 -13 13 13 -13 13z"/>`
    : html`<circle class="badge" cx="${badgeX}" cy="${endY}" r="${BADGE}"/>`;
  return html`<g class="${hopClasses(hop)}"><title>${hop.user}: ${hop.src} to ${hop.dst}</title>
<path class="line" d="M${x} ${y}C${middle} ${y} ${middle} ${endY} ${lineX} ${endY}H${boxX - 8}"/>
<path class="head" d="M${boxX - 1} ${endY}l-9 -5v10z"/>${badge}<text class="number" x="${badgeX}" y="${endY + 3.5}">${hop.number}</text>
${labels && hop.newAccount && html`<text class="account" x="${badgeX + BADGE + 5}" y="${endY - 8}">${labelOf(hop)}</text>`}</g>`;
}

function box({ host, colour }: Stop, { boxX, boxWidth }: Column, y: number, { boxHeight }: Style): Markup {
  return html`<g class="host ${colour}"><title>${host}</title><rect x="${boxX}" y="${y - boxHeight / 2}" width="${boxWidth}" height="${boxHeight}" rx="7"/><text x="${boxX + boxWidth / 2}" y="${y + 4}">${shortened(host)}</text></g>`;
}

/** Only a fork is indented, so that a chain needs no room to the right. */
function outline(stops: readonly Stop[]): Markup[] {
  return stops.map(({ host, colour, arrival, onward }) => {
    const branches = outline(onward).map((next) =>
      onward.length > 1 ? html`<div class="branch">${next}</div>` : next,
    );
    const step = arrival && html`<p class="step ${hopClasses(arrival)}">${hopBadge(arrival)} ${labelOf(arrival)}</p>`;
    return html`${step}<p class="stop ${colour}">${host}</p>${branches}`;
  });
}

export function hopBadge({ number, switched }: Pick<Arrival, 'number' | 'switched'>): Markup {
  return html`<span class="badge ${switched && 'diamond'}">${number}</span>`;
}

function hopClasses({ colour, daysSeen }: Arrival): string {
  return daysSeen === 0 ? `${colour} new` : colour;
}

function labelOf({ user, switched }: Arrival): string {
  return switched ? `switch: ${shortened(user)}` : shortened(user);
}

/** Cuts out the middle, since names tend to differ at their ends. */
function shortened(name: string): string {
  const letters = [...printable(name)];
  const half = LONGEST_NAME / 2;
  if (letters.length <= LONGEST_NAME) return letters.join('');
  return [...letters.slice(0, half), '…', ...letters.slice(1 - half)].join('');
}

function textWidth(text: string): number {
  return text.length * CHARACTER;
}
