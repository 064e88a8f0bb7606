import { z } from 'zod';

export const defenceSettingsSchema = z.strictObject({});

export type DefenceSettings = z.infer<typeof defenceSettingsSchema>;
