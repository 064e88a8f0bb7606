/**
 * The equations `slacks = M variables + artificial + constants`. The columns are `size` slacks, `size` variables, the
 * artificial variable and the constants.
 */
export interface Tableau {
  readonly size: number;
  /** The column that each row is solved for. */
  readonly basis: number[];
  /** Past this many pivots, it must be going round in circles. */
  readonly mostPivots: number;
  pivot(row: number, column: number): void;
  isPositive(row: number, column: number): boolean;
  /** The sign of the difference between two rows' ratios of one column to another, which is positive in both. */
  compareRatios(row: number, other: number, numerator: number, denominator: number): number;
  /** The value of the row's basic variable. */
  value(row: number): number;
}

/** Entries start between 1 and 2, so anything this small is taken for rounding. */
const NOISE = 1e-12;

export class FloatTableau implements Tableau {
  readonly size: number;
  readonly basis: number[] = [];
  readonly mostPivots: number;
  readonly width: number;
  readonly cells: number[];

  constructor(size: number) {
    this.size = size;
    this.mostPivots = 20 * size * size;
    this.width = 2 * size + 2;
    this.cells = new Array(size * this.width).fill(0);
    for (let row = 0; row < size; row++) {
      this.basis.push(row);
      this.cells[row * this.width + row] = 1;
      // Equal weights on the artificial variable would make rows tie, and rounding turns a missed tie into a cycle.
      this.cells[row * this.width + 2 * size] = 1 / Math.sqrt(size - row) - 2;
    }
  }

  setCoefficient(row: number, variable: number, coefficient: number): void {
    this.cells[row * this.width + this.size + variable] = -coefficient;
  }

  setConstant(row: number, constant: number): void {
    this.cells[(row + 1) * this.width - 1] = constant;
  }

  pivot(row: number, column: number): void {
    const { cells, width } = this;
    const start = row * width;
    const pivot = cells[start + column];
    // Most entries are zero, so only the columns in use are carried to the other rows.
    const used: number[] = [];
    for (let at = 0; at < width; at++) {
      if (cells[start + at] === 0) continue;
      cells[start + at] /= pivot;
      used.push(at);
    }
    for (let other = 0; other < cells.length; other += width) {
      const factor = cells[other + column];
      if (other === start || factor === 0) continue;
      for (let index = 0; index < used.length; index++)
        cells[other + used[index]] -= factor * cells[start + used[index]];
    }
    this.basis[row] = column;
  }

  isPositive(row: number, column: number): boolean {
    return this.#at(row, column) > NOISE;
  }

  compareRatios(row: number, other: number, numerator: number, denominator: number): number {
    const gap =
      this.#at(row, numerator) * this.#at(other, denominator) - this.#at(other, numerator) * this.#at(row, denominator);
    return Math.abs(gap) > NOISE ? Math.sign(gap) : 0;
  }

  value(row: number): number {
    return this.#at(row, this.width - 1);
  }

  /** The one of `rows` with the largest entry in the column, or -1 if all are zero. */
  steadiestPivot(rows: readonly number[], column: number): number {
    let best = -1;
    let most = NOISE;
    for (const row of rows) {
      const entry = Math.abs(this.#at(row, column));
      if (entry <= most) continue;
      best = row;
      most = entry;
    }
    return best;
  }

  #at(row: number, column: number): number {
    return this.cells[row * this.width + column];
  }
}

/** Enough binary places to hold every cost exactly. */
const ONE = 2 ** 64;

/** Integer pivoting: every entry is a whole number over one common denominator, so nothing is ever rounded. */
export class ExactTableau implements Tableau {
  readonly size: number;
  readonly basis: number[];
  readonly mostPivots = Number.POSITIVE_INFINITY;
  #rows: bigint[][];
  #denominator = 1n;

  /** `start` must not have been pivoted. Scaling all but the slacks' columns changes only the slacks' units. */
  constructor({ size, basis, width, cells }: FloatTableau) {
    this.size = size;
    this.basis = [...basis];
    this.#rows = basis.map((row) =>
      cells
        .slice(row * width, (row + 1) * width)
        .map((entry, column) => BigInt(column < size ? entry : Math.round(entry * ONE))),
    );
  }

  pivot(row: number, column: number): void {
    const source = this.isPositive(row, column) ? this.#rows[row] : this.#rows[row].map((entry) => -entry);
    const eliminate = (target: bigint[]): bigint[] =>
      target.map((entry, at) => (entry * source[column] - target[column] * source[at]) / this.#denominator);
    this.#rows = this.#rows.map((target, index) => (index === row ? source : eliminate(target)));
    this.#denominator = source[column];
    this.basis[row] = column;
  }

  isPositive(row: number, column: number): boolean {
    return this.#rows[row][column] > 0n;
  }

  compareRatios(row: number, other: number, numerator: number, denominator: number): number {
    const [first, second] = [this.#rows[row], this.#rows[other]];
    return Math.sign(Number(first[numerator] * second[denominator] - second[numerator] * first[denominator]));
  }

  value(row: number): number {
    return Number((this.#rows[row][2 * this.size + 1] * BigInt(ONE)) / this.#denominator) / ONE;
  }
}
