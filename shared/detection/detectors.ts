import { startCampaigns } from './campaigns/index.ts';
import type { StartDetector } from './detector.ts';
import type { DetectorName } from './detector-names.ts';
import { startHopper } from './hopper/index.ts';

export const detectors: Record<DetectorName, StartDetector> = { campaigns: startCampaigns, hopper: startHopper };
