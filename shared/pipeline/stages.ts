import { defenceStages } from './defence/index.ts';
import { deliverStage } from './delivery/index.ts';
import { flowStages } from './flows/index.ts';
import { healthStage } from './health/index.ts';
import { reportStage } from './report/index.ts';
import type { Stage } from './stage.ts';
import { admitStage } from './stages/admit.ts';
import { cleanStage } from './stages/clean.ts';
import { finishStage } from './stages/finish.ts';
import { ingestStage } from './stages/ingest.ts';
import { prepareStage } from './stages/prepare.ts';
import { publishStage } from './stages/publish.ts';
import { scoreStage } from './stages/score.ts';
import { summariseStage } from './stages/summarise.ts';
import { triageStages } from './triage/index.ts';

/** The pipeline, declared once. The stack builds its state machine from this list, and the command line walks it. */
export const STAGES: readonly Stage[] = [
  prepareStage,
  ingestStage,
  admitStage,
  cleanStage,
  ...triageStages,
  scoreStage,
  ...flowStages,
  ...defenceStages,
  publishStage,
  healthStage,
  summariseStage,
  reportStage,
  deliverStage,
  finishStage,
];
