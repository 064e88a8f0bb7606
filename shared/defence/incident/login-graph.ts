/** One account going from one host to another. */
export interface Edge {
  user: string;
  src: string;
  dst: string;
}

/** Distinct edges in a fixed order, as places in the two lists of names. */
export interface LoginGraph {
  accounts: string[];
  hosts: string[];
  user: Int32Array;
  src: Int32Array;
  dst: Int32Array;
}

export const NO_GRAPH: LoginGraph = {
  accounts: [],
  hosts: [],
  user: new Int32Array(),
  src: new Int32Array(),
  dst: new Int32Array(),
};
