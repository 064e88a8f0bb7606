import { columns } from '../../shared/text/terminal.ts';
import { referencePath } from '../support/reference.ts';
import { benchFolder, timeHoptrace } from './measure.ts';

const vpn = (name: string) => referencePath('data/flows/vpn', name);
const model = ['--model', benchFolder()];
const training = [vpn('train.parquet'), '--labels', vpn('labels/1000-0.csv'), ...model];
const classifying = ['classify', vpn('train.parquet'), ...model, '--format', 'jsonl'];

const commands = {
  'train, 12,610 flows': ['train', ...training],
  'classify them': classifying,
  'harden (the aim is 120 s)': ['harden', ...training],
  'classify them with both models': classifying,
  'stress, 502 P2P flows': ['stress', vpn('test.parquet'), '--labels', vpn('answers.csv'), ...model],
};
const rows = Object.entries(commands).map(([name, args]) => {
  const { seconds, cpuSeconds, peakMb } = timeHoptrace('flows', ...args);
  return [name, seconds.toFixed(1), cpuSeconds.toFixed(1), peakMb.toFixed(0)];
});
console.log(columns([['', 's', 'CPU s', 'MB'], ...rows], [1, 2, 3]).join('\n'));
