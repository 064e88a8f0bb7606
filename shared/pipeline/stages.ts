import { defenceStage } from './defence/stage.ts';
import { deliverStage } from './delivery/stage.ts';
import { classifyFlowsStage } from './flows/classify-stage.ts';
import { readFlowsStage } from './flows/read-stage.ts';
import { trainFlowsStage } from './flows/train-stage.ts';
import { hardeningStage } from './hardening/stage.ts';
import { healthStage } from './health/stage.ts';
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
import { decisionsStage } from './triage/decisions-stage.ts';

/** The pipeline, declared once. The stack builds its state machine from this list, and the command line walks it. */
export const STAGES: readonly Stage[] = [
  prepareStage,
  ingestStage,
  admitStage,
  cleanStage,
  decisionsStage,
  scoreStage,
  readFlowsStage,
  trainFlowsStage,
  hardeningStage,
  classifyFlowsStage,
  defenceStage,
  publishStage,
  healthStage,
  summariseStage,
  reportStage,
  deliverStage,
  finishStage,
];
