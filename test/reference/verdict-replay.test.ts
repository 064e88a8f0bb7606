import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runPipeline } from '../../shared/pipeline/local/runner.ts';
import { kindsInTurn } from '../../shared/simulation/attacks/kinds.ts';
import { AnswerKey } from '../../shared/simulation/evaluation/answer-key.ts';
import { smallCompany } from '../support/company.ts';
import { storedAlerts } from '../support/logins.ts';
import { scratchFolder } from '../support/scratch.ts';

it('re-ranks alike whether verdicts come between nights, after a backfill, or before a replay', async () => {
  const { files, inventory, attacks } = await smallCompany({
    people: 200,
    days: 70,
    noise: 0,
    attacks: kindsInTurn(48),
  });
  const [nightly, backfilled] = [scratchFolder(), scratchFolder()];
  const run = (store: string, days: number, replayFrom?: string) =>
    runPipeline({ logs: files.slice(0, days), inventory, store, replayFrom, config: { budget: 20 } });

  await run(nightly, 55);
  await run(backfilled, 70);
  const key = new AnswerKey(attacks);
  const rows = (await storedAlerts(nightly)).map(
    (alert) => `${alert.id},${key.grade(alert).falseAlerts > 0 ? 'benign' : 'malicious'}`,
  );
  for (const store of [nightly, backfilled]) {
    mkdirSync(join(store, 'verdicts'));
    writeFileSync(join(store, 'verdicts/all.csv'), ['alert,verdict', ...rows].join('\n'));
  }
  for (const days of [56, 69, 70]) await run(nightly, days);
  await run(backfilled, 70);

  const outcomeOf = async (store: string) =>
    (await storedAlerts(store)).map(({ id, score, review }) => [id, score, review?.reranked, review?.verdict?.class]);
  const outcome = await outcomeOf(nightly);
  expect(outcome.filter(([, , reranked]) => reranked).length).toBeGreaterThan(0);
  expect(await outcomeOf(backfilled)).toEqual(outcome);
  await run(nightly, 70, '2025-01-06');
  expect(await outcomeOf(nightly)).toEqual(outcome);
}, 300_000);
