import { MENU } from '../../shared/learning/las-at/strategy.ts';
import { type Plan, STANDARD_ATTACK } from '../../shared/learning/las-at/training.ts';
import { sum } from '../../shared/numbers/lists.ts';
import { columns } from '../../shared/text/terminal.ts';
import { NO_ATTACK } from '../support/victim.ts';

export const SEEDS = [0, 1, 2];

const widest = Math.max(...MENU.radius);

export const METHODS: Record<string, Plan['strategies']> = {
  'no defence': NO_ATTACK,
  'fixed PGD': STANDARD_ATTACK,
  'fixed PGD, largest radius': { ...STANDARD_ATTACK, radius: widest, step: widest * STANDARD_ATTACK.step },
  // Wong et al., 2020. It shows how much of a gain is owed to cheaper attacks alone.
  'fixed, one step': { radius: 1, step: 1.25, steps: 1 },
  'random strategies': 'random',
  'LAS-AT': 'learned',
};

/** Prints each run as it ends, and finally each figure's mean and standard deviation over the seeds. */
export class Comparison {
  readonly #runs = new Map<string, Record<string, number>[]>();

  add(method: string, figures: Record<string, number>) {
    this.#runs.set(method, [...(this.#runs.get(method) ?? []), figures]);
    console.error(`${method}: ${Object.entries(figures).map(([name, value]) => ` ${name} ${value.toFixed(2)}`)}`);
  }

  print() {
    const names = Object.keys([...this.#runs.values()].flat().at(-1) ?? {});
    const rows = [...this.#runs].map(([method, runs]) => [
      method,
      ...names.map((name) => (name in runs[0] ? summary(runs.map((run) => run[name])) : '')),
    ]);
    console.log(columns([['', ...names], ...rows]).join('\n'));
  }
}

function summary(values: number[]) {
  const mean = sum(values) / values.length;
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
  return `${mean.toFixed(1)} ± ${deviation.toFixed(1)}`;
}
