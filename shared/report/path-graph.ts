import type { Alert } from '../alerts/alert.ts';
import { sum } from '../numbers/lists.ts';
import { printable } from '../text/terminal.ts';
import { html, type Markup } from './html.ts';
import { type Arrival, pathTree, type Stop } from './path-tree.ts';

/** Sizes in pixels. Names are set in a 12px monospace font, so their width is known without a browser. */
const CHARACTER = 7.3;
const BOX_HEIGHT = 30;
const BEND = 34;
const BADGE = 9;
const MARGIN = 12;

/** A drawing wider than this would shrink past reading. */
const WIDEST = 1250;
const LONGEST_NAME = 22;

/** The path as a left-to-right graph, and as an outline for narrow screens and very long paths. */
export function pathGraph(alert: Alert): Markup {
  const roots = pathTree(alert);
  const drawing = draw(roots, new Set(alert.usualHosts));
  return html`${drawing}<div class="outline ${drawing && 'narrow-only'}">${outline(roots)}</div>`;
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

function draw(roots: readonly Stop[], usual: ReadonlySet<string>): Markup | undefined {
  const { placed, rows } = place(roots);
  const columns = measure(placed);
  const last = columns[columns.length - 1];
  const width = last.boxX + last.boxWidth + MARGIN;
  if (width > WIDEST) return undefined;
  const rowHeight = rows > 8 ? 36 : 54;
  const yOf = ({ row }: Placed): number => 2 * MARGIN + 6 + row * rowHeight;
  const height = 4 * MARGIN + 8 + (rows - 1) * rowHeight;

  const lines = placed.map((each) => {
    const { stop, parent, column } = each;
    if (!parent || !stop.arrival) return undefined;
    const start = columns[parent.column];
    return line(stop.arrival, [start.boxX + start.boxWidth, yOf(parent)], columns[column], yOf(each));
  });
  const boxes = placed.map((each) => box(each.stop, columns[each.column], yOf(each), usual));
  return html`<svg class="graph" role="img" aria-label="The path, as a graph. The timeline lists its hops." width="${width * 1.2}" viewBox="0 0 ${width} ${height}">${lines}${boxes}</svg>`;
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

function measure(placed: readonly Placed[]): Column[] {
  const widths: { line: number; box: number }[] = [];
  for (const { stop, column } of placed) {
    const label = stop.arrival?.newAccount ? textWidth(labelOf(stop.arrival)) : 0;
    widths[column] ??= { line: 0, box: 0 };
    widths[column].line = Math.max(widths[column].line, column === 0 ? 0 : BEND + 2 * BADGE + label + 20);
    widths[column].box = Math.max(widths[column].box, textWidth(shortened(stop.host)) + 24);
  }
  return widths.map(({ line, box }, at) => {
    const left = MARGIN + sum(widths.slice(0, at).map((before) => before.line + before.box));
    return { lineX: left + BEND, boxX: left + line, boxWidth: box };
  });
}

function line(hop: Arrival, [x, y]: [number, number], { lineX, boxX }: Column, endY: number): Markup {
  const middle = (x + lineX) / 2;
  const badgeX = lineX + BADGE;
  const badge = hop.switched
    ? html`<path class="badge" d="M${badgeX - 13} ${endY}l13 -13 13 13 -13 13z"/>`
    : html`<circle class="badge" cx="${badgeX}" cy="${endY}" r="${BADGE}"/>`;
  return html`<g class="${hopClasses(hop)}"><title>${hop.user}: ${hop.src} to ${hop.dst}</title>
<path class="line" d="M${x} ${y}C${middle} ${y} ${middle} ${endY} ${lineX} ${endY}H${boxX - 8}"/>
<path class="head" d="M${boxX - 1} ${endY}l-9 -5v10z"/>${badge}<text class="number" x="${badgeX}" y="${endY + 3.5}">${hop.number}</text>
${hop.newAccount && html`<text class="account" x="${badgeX + BADGE + 5}" y="${endY - 8}">${labelOf(hop)}</text>`}</g>`;
}

function box({ host, arrival }: Stop, { boxX, boxWidth }: Column, y: number, usual: ReadonlySet<string>): Markup {
  const colour = arrival && !usual.has(host) ? arrival.colour : 'home';
  return html`<g class="host ${colour}"><title>${host}</title><rect x="${boxX}" y="${y - BOX_HEIGHT / 2}" width="${boxWidth}" height="${BOX_HEIGHT}" rx="7"/><text x="${boxX + boxWidth / 2}" y="${y + 4}">${shortened(host)}</text></g>`;
}

/** A stop's last branch goes on at the same depth, so that a long chain needs no room to the right. */
function outline(stops: readonly Stop[]): Markup[] {
  return stops.map(({ host, arrival, onward }) => {
    const branches = onward.slice(0, -1).map((next) => html`<div class="branch">${outline([next])}</div>`);
    const step = arrival && html`<p class="step ${hopClasses(arrival)}">${hopBadge(arrival)} ${labelOf(arrival)}</p>`;
    return html`${step}<p class="stop ${arrival?.colour ?? 'home'}">${host}</p>${branches}${outline(onward.slice(-1))}`;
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
  return (letters.length > LONGEST_NAME ? [...letters.slice(0, half), '…', ...letters.slice(1 - half)] : letters).join('');
}

function textWidth(text: string): number {
  return text.length * CHARACTER;
}
