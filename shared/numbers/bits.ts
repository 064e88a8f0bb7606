/** How many of a 32-bit number's bits are set. */
export function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The number of times that `value` can be halved before it falls below 1, up to `most`. */
export function doublings(value: number, most: number): number {
  return Math.min(32 - Math.clz32(Math.min(value, 2 ** 30)), most);
}
