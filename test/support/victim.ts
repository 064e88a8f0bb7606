import type { Victim } from '../../shared/learning/las-at/evasion.ts';
import { logProbabilities, type Network } from '../../shared/learning/las-at/network.ts';
import { lossSlopes } from '../../shared/learning/las-at/pgd.ts';
import { type Task, targetsOf } from '../../shared/learning/las-at/task.ts';
import { indices, pickRows, rowOf } from '../../shared/learning/matrix.ts';

/** The strategy that makes adversarial training ordinary training. */
export const NO_ATTACK = { radius: 0, step: 0, steps: 0 };

/** A network on a labelled table, open to an attacker who has its gradients. */
export function networkVictim(network: Network, task: Task): Victim {
  const { rows, labels, threat } = task;
  return {
    margins(some, knobs) {
      const logs = logProbabilities(network, threat.perturb(pickRows(rows, some), knobs).rows);
      return Float32Array.from(some, (row, place) => {
        const scores = rowOf(logs, place);
        return scores[labels[row]] - Math.max(...scores.filter((_, label) => label !== labels[row]));
      });
    },
    slopes: lossSlopes(network, threat, rows, targetsOf(task, indices(rows.rows))),
  };
}
