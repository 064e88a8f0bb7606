/** Adding zero turns -0 into 0, which is what a store would give back. */
export function rounded(value: number, places: number): number {
  return Math.round(value * 10 ** places) / 10 ** places + 0;
}
