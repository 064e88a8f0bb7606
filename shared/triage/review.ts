import { z } from 'zod';

export const reviewSchema = z.object({ suppressedBy: z.string().optional() });

export type Review = z.infer<typeof reviewSchema>;
