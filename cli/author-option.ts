import { Option } from 'commander';

/** Who is making an entry in a journal. */
export function authorOption(): Option {
  const { USER, LOGNAME, USERNAME } = process.env;
  return new Option('--author <name>', 'who you are')
    .env('HOPTRACE_AUTHOR')
    .default(USER ?? LOGNAME ?? USERNAME ?? 'unknown', 'your login name');
}
