// How many of the classes and functions that Python's own parser finds tandem finds too.
import { execFileSync } from 'node:child_process';

const LIST_DEFINITIONS = `
import ast, json, pathlib
kinds = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
print(json.dumps({
    str(file): [[node.name, node.lineno] for node in ast.walk(ast.parse(file.read_bytes()))
                if isinstance(node, kinds)]
    for file in pathlib.Path().rglob("*.py") if not file.is_symlink()}))
`;

const flatten = (symbols) => symbols.flatMap((symbol) => [symbol, ...flatten(symbol.children)]);

export async function measurePythonRecall(home, corpus, report) {
  const expected = JSON.parse(
    execFileSync('python3', ['-c', LIST_DEFINITIONS], { cwd: corpus.root, maxBuffer: 2 ** 30 }),
  );
  const agent = await home.agent(['--root', corpus.root, 'mcp']);
  let total = 0;
  let found = 0;
  for (const [path, definitions] of Object.entries(expected)) {
    const reply = await agent.callTool({
      name: 'skeleton',
      arguments: { path, includeImports: false, format: 'json' },
    });
    const ours = new Set(
      flatten(reply.structuredContent.data?.symbols ?? []).map(
        ({ name, line }) => `${name}:${line}`,
      ),
    );
    total += definitions.length;
    found += definitions.filter(([name, line]) => ours.has(`${name}:${line}`)).length;
  }
  report.figure(
    "found of Python's ast",
    `${found} of ${total} classes and functions, by name and line`,
  );
  report.target('at least 99.5% of them', found / total >= 0.995);
}
