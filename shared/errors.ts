/** A failure that the user can put right. The message gives the cause and the remedy, so no stack is shown. */
export class UserError extends Error {
  override name = 'UserError';
}

/** The command was called wrongly: an unknown flag, a bad value, a bad configuration key. */
export class UsageError extends UserError {
  override name = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
