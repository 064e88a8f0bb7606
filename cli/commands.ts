import type { Command } from 'commander';

/** In the order that `--help` lists them. Each loads its heavy modules only when it runs. */
export const commands: Command[] = [];
