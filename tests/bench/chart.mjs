// Draws a run's comparisons as an SVG: a row for each, with both times on one logarithmic axis.
import { duration } from './measure.mjs';

const WIDTH = 860;
const LEFT = 270;
const RIGHT = 750;
const ROW = 24;
const DECADES = {
  '0.1 ms': -4,
  '1 ms': -3,
  '10 ms': -2,
  '100 ms': -1,
  '1 s': 0,
  '10 s': 1,
  '100 s': 2,
};
const OURS = '#0b62c4';
const THEIRS = '#6b7280';

const across = (seconds) => Math.round(LEFT + ((Math.log10(seconds) + 4) / 6) * (RIGHT - LEFT));

const text = (x, y, anchor, fill, words) =>
  `<text x="${x}" y="${y + 4}" text-anchor="${anchor}" fill="${fill}">${words}</text>`;

const line = (x1, y1, x2, y2, stroke) => `<path d="M${x1} ${y1}L${x2} ${y2}" stroke="${stroke}"/>`;

function row({ label, ours, peer, theirs }, y) {
  const mark = (seconds, other, colour, words) => {
    const isLeft = seconds < other;
    return [
      `<circle cx="${across(seconds)}" cy="${y}" r="4.5" fill="${colour}"/>`,
      text(across(seconds) + (isLeft ? -9 : 9), y, isLeft ? 'end' : 'start', colour, words),
    ];
  };
  return [
    text(12, y, 'start', '#111827', label),
    line(across(ours), y, across(theirs), y, THEIRS),
    ...mark(theirs, ours, THEIRS, `${peer}, ${duration(theirs)}`),
    ...mark(ours, theirs, OURS, duration(ours)),
  ];
}

export function chart(comparisons) {
  const bottom = ROW * (comparisons.length + 1.5);
  const axis = Object.entries(DECADES).flatMap(([label, power]) => [
    line(across(10 ** power), ROW * 1.4, across(10 ** power), bottom, '#e5e7eb'),
    text(across(10 ** power), ROW * 0.8, 'middle', THEIRS, label),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 12}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    text(12, ROW * 0.8, 'start', OURS, 'tandem is blue; further left is faster'),
    ...axis,
    ...comparisons.flatMap((comparison, i) => row(comparison, ROW * (i + 2))),
    '</svg>\n',
  ].join('\n');
}
