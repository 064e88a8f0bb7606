import { Command } from 'commander';
import { formatOption, storeOption } from './options.ts';
import { print, printJsonLines, warn } from './output.ts';

interface AlertsOptions {
  store: string;
  format: 'table' | 'jsonl';
  nearMisses?: true;
}

export const alertsCommand = new Command('alerts')
  .description('list the stored alerts, by day and then worst first')
  .addOption(storeOption())
  .addOption(formatOption('table', 'jsonl'))
  .option('--near-misses', 'list what fell just short of an alert instead')
  .action(async ({ store, format, nearMisses }: AlertsOptions) => {
    const { withWarehouse } = await import('../shared/pipeline/existing-store.ts');
    const { alertsTable, nearMissesTable } = await import('../shared/pipeline/tables.ts');
    const { alertTable } = await import('../shared/alerts/describe.ts');
    const alerts = await withWarehouse(store, (warehouse) =>
      (nearMisses ? nearMissesTable : alertsTable).read(warehouse),
    );
    if (format === 'jsonl') printJsonLines(alerts);
    else if (alerts.length > 0) print(alertTable(alerts));
    else warn('No alerts are stored.');
  });
