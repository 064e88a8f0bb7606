import { z } from 'zod';

export const triageSettingsSchema = z.strictObject({});

export type TriageSettings = z.infer<typeof triageSettingsSchema>;
