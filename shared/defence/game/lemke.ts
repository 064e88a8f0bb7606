import type { FloatTableau, Tableau } from './tableau.ts';

/** Pivots until the tableau holds a solution, by Lemke's algorithm. False if rounding errors led it astray. */
export function lemke(tableau: Tableau): boolean {
  const { size, basis } = tableau;
  const artificial = 2 * size;
  let entering = artificial;
  // The last row weighs the artificial variable least, so satisfying it satisfies them all.
  let row = size - 1;
  for (let pivots = 0; row >= 0 && pivots < tableau.mostPivots; pivots++) {
    const leaving = basis[row];
    tableau.pivot(row, entering);
    if (leaving === artificial) return true;
    entering = leaving < size ? leaving + size : leaving - size;
    row = leavingRow(tableau, entering);
  }
  return false;
}

/** The minimum ratio test. Ties go to the artificial variable, then lexicographically, which rules out cycling. */
function leavingRow(tableau: Tableau, entering: number): number {
  const { size, basis } = tableau;
  const artificial = 2 * size;
  const precedes = (row: number, other: number): boolean => {
    let order = tableau.compareRatios(row, other, artificial + 1, entering);
    if (order === 0 && (basis[row] === artificial || basis[other] === artificial)) return basis[row] === artificial;
    for (let slack = 0; order === 0 && slack < size; slack++)
      order = tableau.compareRatios(row, other, slack, entering);
    return order < 0;
  };
  let best = -1;
  for (let row = 0; row < size; row++) {
    if (tableau.isPositive(row, entering) && (best < 0 || precedes(row, best))) best = row;
  }
  return best;
}

/** Takes a fresh tableau straight to a known basis. False if that basis is singular here. */
export function adoptBasis(tableau: FloatTableau, wanted: readonly number[]): boolean {
  const { size, basis } = tableau;
  const freeRows = basis.filter((slack) => !wanted.includes(slack));
  for (const variable of wanted) {
    if (variable < size) continue;
    const row = tableau.steadiestPivot(freeRows, variable);
    if (row < 0) return false;
    tableau.pivot(row, variable);
    freeRows.splice(freeRows.indexOf(row), 1);
  }
  return true;
}
