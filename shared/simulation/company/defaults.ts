/** Kept apart from the simulator, so that `--help` need not load it. The first day is a Monday. */
export const COMPANY_DEFAULTS = { start: '2025-01-06', loginsPerPerson: 12, staleShare: 0.04 };
