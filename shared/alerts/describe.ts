import { columns } from '../text/terminal.ts';
import type { Alert } from './alert.ts';

/** One line an alert. */
export function alertTable(alerts: readonly Alert[]): string[] {
  const rows = alerts.map(({ id, day, score, title }) => [id, day, score.toFixed(2), title]);
  return columns([['ID', 'DAY', 'SCORE', 'WHAT HAPPENED'], ...rows], [2]);
}
