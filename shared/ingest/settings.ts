import { z } from 'zod';

export const inputSettingsSchema = z.strictObject({});

export type InputSettings = z.infer<typeof inputSettingsSchema>;
