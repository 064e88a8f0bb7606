/** Packages that load a binary. The handlers' bundles leave them out, and the construct ships them alongside. */
export const NATIVE_PACKAGES = ['@duckdb/node-bindings', 'usearch'];
