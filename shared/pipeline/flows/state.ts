import type { Input } from '../inputs/inputs.ts';

export const FLOW_BATCH = { maxItems: 1000, maxWeight: 128 * 2 ** 20, weightOf: (input: Input): number => input.bytes };
