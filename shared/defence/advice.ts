import { z } from 'zod';

export const adviceSchema = z.object({ action: z.string() });

export type Advice = z.infer<typeof adviceSchema>;
