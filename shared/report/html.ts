import { printable } from '../text/terminal.ts';

/** Text that is already HTML. Anything else that goes into `html` is escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/** A template for HTML and SVG. Attribute values must be in double quotes. */
export function html(template: TemplateStringsArray, ...parts: Part[]): Markup {
  let text = template[0];
  for (const [at, part] of parts.entries()) text += render(part) + template[at + 1];
  return new Markup(text);
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'string') return printable(part).replace(/[&<>"]/g, (character) => ENTITIES[character]);
  if (typeof part === 'number') return String(Math.round(part * 100) / 100);
  return part ? part.map(render).join('') : '';
}
