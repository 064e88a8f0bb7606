#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { messageOf, UsageError, UserError } from '../shared/errors.ts';
import { commands } from './commands.ts';
import { EXIT, warn } from './output.ts';

const program = new Command('hoptrace').description(manifest.description).version(manifest.version);
for (const command of commands) program.addCommand(command);
handleWrongCalls(program);

// The pinned SDK runs on Node 20; its notice is about later releases.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A reader such as `head` may close the pipe once it has enough.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    if (stream === process.stdout) process.exit();
  });
}

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = explainFailure(error);
}

/** Commander would end the process itself, with the wrong exit code. */
function handleWrongCalls(command: Command): void {
  command.exitOverride().showHelpAfterError('Add --help to see what it takes.').commands.forEach(handleWrongCalls);
}

function explainFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.wrongCall;
  warn(`hoptrace: ${messageOf(error)}`);
  if (process.env.HOPTRACE_DEBUG && !(error instanceof UserError)) console.error(error);
  return error instanceof UsageError ? EXIT.wrongCall : EXIT.failure;
}
