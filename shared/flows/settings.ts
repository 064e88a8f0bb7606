import { z } from 'zod';

export const flowSettingsSchema = z.strictObject({});

export type FlowSettings = z.infer<typeof flowSettingsSchema>;
