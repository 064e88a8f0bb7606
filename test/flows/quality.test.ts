import { describe, expect, it } from 'vitest';
import { p2pClasses } from '../../shared/flows/model.ts';
import { estimateQuality } from '../../shared/flows/quality.ts';

describe('estimated quality', () => {
  it("weighs each class by its share of the flows, so even labels do not flatter a rare class's precision", () => {
    const labels = Int32Array.of(0, 0, 0, 0, 1, 1, 1, 1, -1);
    const heldOut = Int32Array.of(0, 0, 0, 1, 1, 1, 1, 0, -1);
    const [, rare] = estimateQuality(labels, heldOut, [0.9, 0.1]);
    expect(rare).toMatchObject({ labels: 4, recall: 0.75, precision: expect.closeTo(0.25), f1: expect.closeTo(0.375) });
  });
});

describe('which classes are P2P', () => {
  it.each([
    [
      ['Non-P2P', 'VPN-P2P', 'BitTorrent', 'chat'],
      ['VPN-P2P', 'BitTorrent'],
    ],
    [['0', '1'], ['1']],
    [['0', '1', '2'], []],
  ])('%j', (classes, expected) => expect(p2pClasses(classes)).toEqual(expected));
});
