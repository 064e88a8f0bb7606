import { z } from 'zod';

export const identitySettingsSchema = z.strictObject({});

export type IdentitySettings = z.infer<typeof identitySettingsSchema>;
