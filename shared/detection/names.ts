/** The first is the default. Kept apart from the detectors, so that `--help` need not load them. */
export const DETECTOR_NAMES = ['hopper'] as const;

export type DetectorName = (typeof DETECTOR_NAMES)[number];
