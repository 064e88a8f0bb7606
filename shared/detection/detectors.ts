import { startCampaigns } from './campaigns/index.ts';
import type { StartDetector } from './detector.ts';
import { startHopper } from './hopper/index.ts';
import type { DetectorName } from './names.ts';

export const detectors: Record<DetectorName, StartDetector> = { campaigns: startCampaigns, hopper: startHopper };
