import { Command, InvalidArgumentError } from 'commander';
import { columns } from '../../shared/text/terminal.ts';
import { configOption, formatOption, wholeNumber } from '../options.ts';
import { print, printJsonLines, warn } from '../output.ts';
import { flowsArgument, jsonId, labelsOption, withFlowFiles } from './flow-files.ts';

interface SuggestOptions {
  labels?: string[];
  count: number;
  format: 'table' | 'csv' | 'jsonl';
  config?: string;
}

const MOST_SUGGESTIONS = 1000;
const FIELDS = ['id', 'time', 'src', 'dst', 'file', 'row'] as const;

export const suggestCommand = new Command('suggest')
  .description('name the flows most worth labelling next; works with no labels too')
  .addArgument(flowsArgument())
  .addOption(labelsOption())
  .option('--count <n>', 'how many', suggestionCount, 20)
  .addOption(formatOption('table', 'csv', 'jsonl'))
  .addOption(configOption())
  .action(async (tables: string[], { labels, count, format, config }: SuggestOptions) => {
    const { FLOW_SEED } = await import('../../shared/flows/model.ts');
    const { findSampled } = await import('../../shared/flows/sampler.ts');
    const { suggest } = await import('../../shared/learning/graph-svm/suggestion.ts');
    const flows = await withFlowFiles(tables, config, async (files, _, sql) => {
      const { set, ids, warnings } = await files.sample(labels);
      warn(warnings);
      return findSampled(
        sql,
        suggest(set.features, set.labels, count, FLOW_SEED).map((row) => ids[row]),
      );
    });
    if (flows.length === 0) return warn('Every flow is labelled, or is the same as one that is.');
    const fields = FIELDS.filter((field) => flows.some((flow) => flow[field] !== null));
    const rows = flows.map((flow) => fields.map((field) => String(flow[field] ?? '')));
    if (format === 'jsonl') return printJsonLines(flows.map((flow) => ({ ...flow, id: jsonId(flow.id) })));
    if (format === 'table') return print(columns([fields.map((field) => field.toUpperCase()), ...rows]));
    const { stringify } = await import('csv-stringify/sync');
    // With its label column filled in, this is a label file.
    const sheet = [[...fields, 'label'], ...rows.map((row) => [...row, ''])];
    print(sheet.map((row) => stringify([row], { escape_formulas: true, eof: false })));
  });

function suggestionCount(text: string): number {
  const count = wholeNumber(text);
  if (count < 1 || count > MOST_SUGGESTIONS)
    throw new InvalidArgumentError(`Give a number from 1 to ${MOST_SUGGESTIONS}.`);
  return count;
}
