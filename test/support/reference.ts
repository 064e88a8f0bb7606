import { join, resolve } from 'node:path';

/** Third-party data and baselines, which their licences keep out of this repository. */
const ROOT = resolve(process.env.HOPTRACE_REFERENCE ?? join(import.meta.dirname, '../../../shared'));

export const referencePath = (...parts: string[]) => join(ROOT, ...parts);
