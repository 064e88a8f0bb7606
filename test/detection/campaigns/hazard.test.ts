import { expect, it } from 'vitest';
import { Hazard } from '../../../shared/detection/campaigns/routine/hazard.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../shared/time/days.ts';

it('finds the same rate at every wait for logins that come at random', () => {
  const hazard = new Hazard({ families: 2, levels: 1, priorShare: 0.01 });
  const waits = 20_000;
  for (let n = 0; n < waits; n++) {
    const waitMs = (-Math.log((n + 0.5) / waits) / 2) * HOUR_MS;
    // A wait may be reported in parts, as it is at midnight.
    hazard.wait(1, DAY_MS, DAY_MS, DAY_MS + waitMs / 3);
    hazard.wait(1, DAY_MS, DAY_MS + waitMs / 3, DAY_MS + waitMs);
    hazard.learn(1, waitMs, 1);
  }
  hazard.endDay(1);
  for (const minutes of [0.1, 1, 10, 60, 100]) expect(hazard.rate(1, minutes * MINUTE_MS)).toBeCloseTo(2, 1);
  expect(hazard.rate(0, HOUR_MS)).toBeLessThan(0.1);
});
