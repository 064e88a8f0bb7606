import type { Matrix } from '../matrix.ts';

/**
 * What an attacker can do to a row, as a set of knobs. A knob at 0 changes nothing, and at 1 spends the whole budget,
 * so a radius is a share of the budget whatever the table holds.
 */
export interface Threat extends Knobs {
  perturb(rows: Matrix, knobs: Matrix): Perturbed;
}

export interface Knobs {
  knobCount: number;
  /** -1 if a knob turns both ways, 0 if the attacker can only add. */
  lowest: -1 | 0;
}

export interface Perturbed {
  rows: Matrix;
  /** Turns a gradient with respect to the perturbed rows into one with respect to the knobs. */
  pullBack(gradient: Matrix): Matrix;
}
