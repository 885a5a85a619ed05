// tandem's references, scored against those of a language server.
import { duration, median, percentile, timed } from './measure.mjs';
import { Source } from './references_source.mjs';
import { QUOTAS, keyOf, truthOf } from './references_truth.mjs';

const PAGE = 2000;
const TARGETS = { precision: 0.98, highCover: 0.88, cover: 0.98 };
const LANGUAGES_WITH_TARGETS = ['python', 'typescript', 'go'];

/** Every page of a symbol's references, or tandem's reason for giving none. */
export async function askReferences(agent, { name, file, line }) {
  const matches = [];
  for (;;) {
    const target = { symbol: name, path: file, line };
    const page = { limit: PAGE, offset: matches.length, budget: PAGE * 200 };
    const { isError, structuredContent, content } = await agent.callTool({
      name: 'symbols',
      arguments: { ...target, ...page, kind: 'reference', format: 'json' },
    });
    if (isError) return { matches: [], error: structuredContent?.error ?? content[0].text };
    const { data } = structuredContent;
    matches.push(...data.matches);
    if (!data.hasMore || data.matches.length === 0) return { matches };
  }
}

/** Sorts the server's places and tandem's matches into lists. */
function compare(places, matches, unseenLines, trueRoles) {
  const isSeen = ({ file, line }) => unseenLines[file]?.includes(line) === false;
  const isTrue = ({ role }) => trueRoles.includes(role);
  const neutral = new Set(
    places.filter((place) => !isTrue(place) && place.role !== 'definition').map(keyOf),
  );
  const byKey = (list) => new Map(list.filter(isSeen).map((place) => [keyOf(place), place]));
  const truth = byKey(places.filter(isTrue));
  const ours = byKey(matches.filter((match) => !neutral.has(keyOf(match))));
  const confidenceAt = (place) => ours.get(keyOf(place))?.confidence;
  const truths = [...truth.values()];
  const high = [...ours.values()].filter(({ confidence }) => confidence === 'high');
  return {
    truths,
    indirect: truths.filter(({ role }) => role === 'indirect'),
    high,
    low: [...ours.values()].filter(({ confidence }) => confidence !== 'high'),
    trueHigh: truths.filter((place) => confidenceAt(place) === 'high'),
    covered: truths.filter(confidenceAt),
    falseHigh: high.filter((match) => !truth.has(keyOf(match))),
    onlyLow: truths.filter((place) => confidenceAt(place) === 'low'),
    missed: truths.filter((place) => !confidenceAt(place)),
  };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const count = (results, list) => sum(results.map((result) => result[list].length));

// Each of these gives NaN where there is nothing to take a share of.
const pooled = (results, part, whole) => count(results, part) / count(results, whole);

function perSymbol(results, part, whole) {
  const shares = results.map((result) => pooled([result], part, whole)).filter(Number.isFinite);
  return sum(shares) / shares.length;
}

const scores = (results, share) => ({
  precision: share(results, 'trueHigh', 'high'),
  highCover: share(results, 'trueHigh', 'truths'),
  cover: share(results, 'covered', 'truths'),
});

const percent = (share) => (Number.isNaN(share) ? '-' : `${(share * 100).toFixed(1)}%`);
const columns = (cells) => cells.map((cell) => String(cell).padStart(11)).join('');

function printScores(results, report) {
  const row = (label, some, share) => {
    const totals = ['truths', 'indirect', 'low'].map((list) => count(some, list));
    const shares = Object.values(scores(some, share)).map(percent);
    report.figure(label, columns([...shares, some.length, ...totals]));
  };
  const headings = ['high right', 'high finds', 'both find', 'symbols', 'true', 'indirect', 'low'];
  report.figure('', columns(headings));
  row('pooled', results, pooled);
  row('mean of symbols', results, perSymbol);
  const direct = results.map((result) => result.direct);
  if (count(results, 'indirect') > 0) row('pooled, without indirect', direct, pooled);
  for (const kind of Object.keys(QUOTAS)) {
    const ofKind = results.filter(({ symbol }) => symbol.kind === kind);
    if (ofKind.length > 0) row(`  ${kind}, pooled`, ofKind, pooled);
  }
  const times = results.map(({ seconds }) => seconds);
  report.figure('targets not resolved', results.filter(({ error }) => error).length);
  report.figure(
    'time',
    `median ${duration(median(times))}, 95th percentile ${duration(percentile(times, 0.95))}`,
  );
}

function printDisagreements(results, source, most) {
  const lists = { falseHigh: 'false high', missed: 'missed', onlyLow: 'only low' };
  const size = (result) => sum(Object.keys(lists).map((list) => result[list].length));
  const disputed = results.filter((result) => size(result) > 0 || result.error);
  for (const result of disputed.sort((a, b) => size(b) - size(a))) {
    const { symbol, truths, error } = result;
    const counts = Object.entries(lists).map(([list, label]) => `${result[list].length} ${label}`);
    const title = `${symbol.kind} ${symbol.name} ${keyOf(symbol)}`;
    console.log(`\n${title}: ${truths.length} true; ${counts.join(', ')}`);
    if (error) console.log(`  not resolved: ${error}`);
    for (const [list, label] of Object.entries(lists)) {
      // Evenly spread, since neighbours tend to fail for one reason.
      const step = Math.ceil(result[list].length / most);
      for (const place of result[list].filter((_, index) => index % step === 0)) {
        const note = place.role === 'indirect' ? ' (indirect)' : '';
        const text = source.line(place).trim().slice(0, 140);
        console.log(`  ${label}${note} ${keyOf(place)}  ${text}`);
      }
    }
  }
}

/** Prints up to `show` disagreements of each sort for each symbol. */
export async function measureReferences(home, code, report, show) {
  const { server, symbols, unseenLines } = await truthOf(code);
  const heldOut = code.heldOut ? ', held out' : '';
  report.section(`references in ${code.name} ${code.version}${heldOut}, against ${server}`);
  home.json(['--root', code.root, 'index']);
  const agent = await home.agent(['--root', code.root, 'mcp']);
  const results = [];
  for (const symbol of symbols) {
    const { seconds, value } = await timed(() => askReferences(agent, symbol));
    const lists = compare(symbol.places, value.matches, unseenLines, ['use', 'indirect']);
    const direct = compare(symbol.places, value.matches, unseenLines, ['use']);
    results.push({ symbol, seconds, error: value.error, direct, ...lists });
  }
  printScores(results, report);
  if (LANGUAGES_WITH_TARGETS.includes(code.language)) {
    const { precision, highCover, cover } = scores(results, pooled);
    report.target('98% of the high references are true', precision >= TARGETS.precision);
    report.target('high finds 88% of the true ones', highCover >= TARGETS.highCover);
    report.target('high and low find 98% of them', cover >= TARGETS.cover);
  }
  if (show > 0) printDisagreements(results, new Source(code), show);
}
