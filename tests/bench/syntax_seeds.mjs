// Edits that break a file's syntax in the ways that people and agents do.

const BRACED = String.raw`\/\/.*|\/\*[^]*?\*\/`;
const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'`;
const C = [
  String.raw`${BRACED}|^[ \t]*#(?:\\\n|\/\*[^]*?\*\/|.)*`,
  String.raw`R"\([^]*?\)"|${QUOTED}`,
];
const BACKTICKED = [BRACED, String.raw`\x60[^\x60]*\x60|${QUOTED}`];
const LEXIS = {
  c: C,
  cpp: C,
  go: BACKTICKED,
  typescript: BACKTICKED,
  python: ['#.*', String.raw`"""[^]*?"""|'''[^]*?'''|${QUOTED}`],
};

function tokenize(language, text) {
  const [skipped, string] = LEXIS[language];
  const pattern = new RegExp(
    String.raw`(${skipped})|(${string})|([\w$]+)|::|->|=>|\+\+|--|&&|\|\||[-+*/%&|^<>=!:]=+|<<=?|>>=?|\S`,
    'gm',
  );
  const tokens = [];
  for (const match of text.matchAll(pattern)) {
    if (match[1] !== undefined) continue;
    const [spelling, begin] = [match[0], match.index];
    tokens.push({
      spelling,
      begin,
      end: begin + spelling.length,
      isString: !!match[2],
      isWord: !!match[3],
    });
  }
  return tokens;
}

const is = (pattern) => (token) => token !== undefined && pattern.test(token.spelling);
const isOpener = is(/^[([{]$/);
const isCloser = is(/^[)\]}]$/);
const isOperator = is(/^(=|==|!=|\+=|\|=|&&|\|\||\+|\/|%|\||<=|>=|:=)$/);
const isControl = is(/^(if|while|for|switch|def|class|func|function|const|import|case)$/);
const isOperand = (token) => token !== undefined && (token.isWord || token.isString);
const isTwoWords = (a, b) => a?.isWord && b?.isWord;
const splice = (text, begin, end, put = '') => text.slice(0, begin) + put + text.slice(end);
const drop = (text, { begin, end }) => splice(text, begin, end, ' ');
const repeat = (text, { end, spelling }) => splice(text, end, end, ` ${spelling}`);
const lineStart = (text, at) => text.lastIndexOf('\n', at - 1) + 1;
const lineEnd = (text, at) => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length);
const pick = (items, random) => items[Math.floor(random() * items.length)];

// Each kind says at which tokens it applies, and makes the edit. With no compiler to ask, those for
// C and C++ keep to places where the result is wrong; one that a macro saves counts as a miss.
const KINDS = {
  'bracket dropped': [(token) => isOpener(token) || isCloser(token), drop],
  'bracket added': [
    isOperand,
    (text, { end }, random) => splice(text, end, end, pick('()[]{}', random)),
  ],
  'quote dropped': [
    (token) => token.isString,
    (text, { begin, end }, random) =>
      random() < 0.5 ? splice(text, begin, begin + 1) : splice(text, end - 1, end),
  ],
  'quote added': [(token) => token.isWord, (text, { begin }) => splice(text, begin, begin, '"')],
  'semicolon dropped': [
    (token, before, after) =>
      token.spelling === ';' && !is(/^[;}]$/)(before) && (after?.isWord || after?.spelling === '}'),
    drop,
  ],
  'semicolon added': [
    (token, before) => is(/^[(=]$/)(token) && before?.spelling !== 'for',
    (text, { end }) => splice(text, end, end, ';'),
  ],
  'comma dropped': [
    (token, before, after) => token.spelling === ',' && isTwoWords(before, after),
    drop,
  ],
  'comma added': [is(/^,$/), repeat],
  'colon dropped': [
    (token, before, after, isC) => token.spelling === ':' && (!isC || isTwoWords(before, after)),
    drop,
  ],
  'operator dropped': [
    (token, before, after) => isOperator(token) && isTwoWords(before, after),
    drop,
  ],
  'operator added': [
    isOperator,
    (text, { end }, random) => splice(text, end, end, pick([' =', ' /', ' ==', ' %'], random)),
  ],
  'operand dropped': [
    (token, before, after) => isOperand(token) && isOperator(before) && is(/^[;,)]$/)(after),
    drop,
  ],
  'keyword dropped': [
    (token, before, after, isC) => (isC ? is(/^(if|while|for|switch)$/)(token) : isControl(token)),
    drop,
  ],
  'keyword added': [
    (token, before) => token.isWord && (isOperator(before) || is(/^[(,]$/)(before)),
    (text, { begin }, random) =>
      splice(text, begin, begin, pick(['if ', 'else ', 'return ', 'for '], random)),
  ],
  'line truncated': [
    (token, before, after, isC) => token.isWord && (!isC || (isOpener(before) && !isCloser(token))),
    (text, { end }) => splice(text, end, lineEnd(text, end)),
  ],
  'closing line deleted': [
    (token, before, after, isC, text) =>
      isCloser(token) &&
      /^\s*[)\]}]+[;,]?\s*$/.test(
        text.slice(lineStart(text, token.begin), lineEnd(text, token.end)),
      ),
    (text, { begin, end }) => splice(text, lineStart(text, begin), lineEnd(text, end) + 1),
  ],
  'conflict markers': [
    (token, before, after, isC, text) =>
      token.isWord && text.slice(lineStart(text, token.begin), token.begin).trim() === '',
    (text, { begin, end }) => {
      const [from, to] = [lineStart(text, begin), lineEnd(text, end)];
      const line = text.slice(from, to);
      return splice(text, from, to, `<<<<<<< HEAD\n${line}\n=======\n${line}\n>>>>>>> other`);
    },
  ],
};

export const seedKinds = Object.keys(KINDS);

/** `text` with one mistake of the kind, or nothing if it has no place for one. */
export function seedMistake(kind, language, text, random) {
  const [applies, edit] = KINDS[kind];
  const isC = language === 'c' || language === 'cpp';
  const tokens = tokenize(language, text);
  const places = tokens.filter((token, i) =>
    applies(token, tokens[i - 1], tokens[i + 1], isC, text),
  );
  return places.length === 0 ? undefined : edit(text, pick(places, random), random);
}
