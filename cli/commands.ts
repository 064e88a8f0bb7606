import type { Command } from 'commander';
import { alertsCommand } from './alerts.ts';
import { runCommand } from './run.ts';

/** In the order that `--help` lists them. Each loads its heavy modules only when it runs. */
export const commands: Command[] = [runCommand, alertsCommand];
