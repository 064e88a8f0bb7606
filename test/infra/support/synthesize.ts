import { App, Stack } from 'aws-cdk-lib';
import { Hoptrace, type HoptraceProps } from '../../../infra/index.ts';
import { StackTemplate } from './template.ts';

/** Synthesizes the construct as the ready app places it. Without `bundle`, DuckDB's binary is not copied. */
export function synthesize(outdir: string, { bundle = true, props = (_: Stack): HoptraceProps => ({}) } = {}) {
  const app = new App({ outdir, context: bundle ? {} : { 'aws:cdk:bundling-stacks': [] } });
  const stack = new Stack(app, 'Hoptrace');
  new Hoptrace(stack, 'Default', props(stack));
  app.synth();
  return new StackTemplate(outdir);
}
