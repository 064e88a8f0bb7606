/** The dual of a two-class soft-margin SVM. */
export interface DualProblem {
  /** +1 or -1 for each point. */
  signs: Int8Array;
  /** Each point's C: the most that its multiplier may be. */
  costs: Float64Array;
  /** Each point's kernel value with itself. */
  diagonal: Float32Array;
  /** One point's kernel values with every point. */
  kernelRow(point: number): Float32Array;
}

export interface DualSolution {
  /** Each point's multiplier times its sign. Only support vectors have one that is not 0. */
  coefficients: Float64Array;
  bias: number;
}

const TOLERANCE = 1e-3;
/** Far more than convergence takes. Every step is an improvement, so stopping here still gives a fair machine. */
const MOST_STEPS_PER_POINT = 100;
const SMALLEST_CURVATURE = 1e-12;

/** Sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin, 2005). */
export function solveDual({ signs, costs, diagonal, kernelRow }: DualProblem): DualSolution {
  const count = signs.length;
  const coefficients = new Float64Array(count);
  const ceilings = costs.map((cost, point) => (signs[point] > 0 ? cost : 0));
  const floors = costs.map((cost, point) => (signs[point] > 0 ? 0 : -cost));
  const gradient = Float64Array.from(signs);

  for (let steps = 0; ; steps++) {
    let up = -1;
    let highest = Number.NEGATIVE_INFINITY;
    for (let point = 0; point < count; point++) {
      if (gradient[point] > highest && coefficients[point] < ceilings[point]) {
        highest = gradient[point];
        up = point;
      }
    }
    const upRow = kernelRow(up);
    let down = -1;
    let lowest = Number.POSITIVE_INFINITY;
    let bestGain = 0;
    for (let point = 0; point < count; point++) {
      if (coefficients[point] <= floors[point]) continue;
      if (gradient[point] < lowest) lowest = gradient[point];
      const slope = highest - gradient[point];
      if (slope <= 0) continue;
      const gain = (slope * slope) / Math.max(diagonal[up] + diagonal[point] - 2 * upRow[point], SMALLEST_CURVATURE);
      if (gain > bestGain) {
        bestGain = gain;
        down = point;
      }
    }
    if (highest - lowest < TOLERANCE || steps > MOST_STEPS_PER_POINT * count)
      return { coefficients, bias: (highest + lowest) / 2 };

    const downRow = kernelRow(down);
    const curvature = Math.max(diagonal[up] + diagonal[down] - 2 * upRow[down], SMALLEST_CURVATURE);
    const roomUp = ceilings[up] - coefficients[up];
    const roomDown = coefficients[down] - floors[down];
    const step = Math.min((highest - gradient[down]) / curvature, roomUp, roomDown);
    coefficients[up] = step === roomUp ? ceilings[up] : coefficients[up] + step;
    coefficients[down] = step === roomDown ? floors[down] : coefficients[down] - step;
    for (let point = 0; point < count; point++) gradient[point] -= step * (upRow[point] - downRow[point]);
  }
}
