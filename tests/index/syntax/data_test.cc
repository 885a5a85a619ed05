// JSON, YAML, TOML and Markdown.
#include "index/syntax/data.h"

#include "protocol/base/strings.h"
#include "tests/index/syntax/fixture.h"

namespace tandem {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// "QUALIFIED FIRST-LAST" for each definition.
std::vector<std::string> KeysOf(std::string_view path, const std::string& text) {
  const Outline outline = OutlineOf(LanguageOfPath(path), text);
  ExpectWellFormed(outline, text);
  const LineIndex lines(text);
  std::vector<std::string> keys;
  keys.reserve(outline.definitions.size());
  for (const Definition& key : outline.definitions) {
    keys.push_back(fmt::format("{} {}-{}", QualifiedNameOf(outline, key, text),
                               lines.LineOf(key.extent.begin) + 1,
                               lines.LineOf(key.extent.end) + 1));
  }
  return keys;
}

std::string Repeated(std::string_view part, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += part;
  return text;
}

std::string JsonError(std::string_view path, std::string_view text) {
  const std::vector<SyntaxError> errors = FindJsonErrors(path, text);
  return errors.empty() ? "" : fmt::format("{}: {}", errors[0].range.begin, errors[0].message);
}

std::vector<SyntaxError> ErrorsIn(Language language, const std::string& text) {
  return (*SyntaxTree::Parse(language, text, Cancellation()))->Errors(text);
}

TEST(Json, KeysNestButArraysAreNotEntered) {
  EXPECT_THAT(KeysOf("tsconfig.json", R"({
    // A comment, with a "key": in it.
    "options": {
      "size": 1e+5,
      "paths": {"@app/*": ["src/*",],},
    },
    "references": [{"path": "a"}],
  })"),
              ElementsAre("options 3-6", "options.size 4-4", "options.paths 5-5",
                          "options.paths.@app/* 5-5", "references 7-7"));
  EXPECT_EQ(Describe("a.json", R"({"name": "x", "b": 1})", "name").signature, R"("name": "x")");
}

TEST(Json, CommentsAndTrailingCommasAreErrorsOnlyWhereNobodyWritesThem) {
  const std::string_view loose = "{/* a */ \"a\": [1,], // b\n}";
  for (const char* path : {"tsconfig.json", "a/tsconfig.build.json", "jsconfig.json", "a.jsonc",
                           ".vscode/tasks.json", ".devcontainer.json", "a/.eslintrc.json"}) {
    EXPECT_EQ(JsonError(path, loose), "") << path;
    EXPECT_EQ(JsonError(path, "// Nothing yet.\n"), "") << path;
    EXPECT_THAT(JsonError(path, "[1,,]"), HasSubstr("3: expected a value")) << path;
  }
  for (const char* path : {"package.json", "config.json", "vscode/a.json"}) {
    EXPECT_THAT(JsonError(path, loose), HasSubstr("1: comments are not allowed")) << path;
    EXPECT_THAT(JsonError(path, "[1, ]"), HasSubstr("2: a trailing comma")) << path;
  }
}

TEST(Json, AMistakeIsNamedWhereItIs) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {R"([-0.5E+3, true, null, "\u00e9\\", "é", {}, []])", ""},
           {"", "0: expected a value, but the file ends"},
           {"{}\n{}", "3: expected the end of the file, not `{`"},
           {R"({"a": 1 "b": 2})", R"(8: expected "," or "}", not `"b"`)"},
           {R"({"a" 1})", R"(5: expected ":", not `1`)"},
           {R"({"a":})", "5: expected a value, not `}`"},
           {"{'a': 1}", "1: expected a key in double quotes, not `'a'`"},
           {"[01]", "1: expected a value, not `01`"},
           {"[1}", R"(2: expected "," or "]", not `}`)"},
           {"[\"a\n]", "1: unterminated string"},
           {R"(["\x"])", "1: invalid escape or control character in a string"},
       }) {
    EXPECT_EQ(JsonError("a.json", text), error) << text;
  }
  EXPECT_EQ(LanguageOfPath("log.jsonl"), Language::kNone);
}

TEST(Yaml, KeysOfEveryDocument) {
  const std::string text = R"(base: &base
  image: x  # Why.
"job one":
  <<: *base
  script: |
    not: a key
  steps:
    - run: y

# About the next.
---
flow: {a: 1}
)";
  EXPECT_THAT(KeysOf("a.yml", text),
              ElementsAre("base 1-2", "base.image 2-2", "job one 3-8", "job one.<< 4-4",
                          "job one.script 5-6", "job one.steps 7-8", "flow 12-12", "flow.a 12-12"));
  EXPECT_THAT(ErrorsIn(Language::kYaml, text), IsEmpty());
  EXPECT_THAT(ErrorsIn(Language::kYaml, "a: 1\n b: 2\n"), testing::SizeIs(1));
}

TEST(Yaml, ATemplateIsOutlinedAndNotJudged) {
  const std::string chart = R"({{- if .Values.enabled }}
metadata:
  name: "{{ include "name" . }}"
  labels: {{- include "labels" . | nindent 4 }}
    version: {{ .Chart.Version }}
{{- end }}
)";
  EXPECT_THAT(KeysOf("a.yaml", chart),
              ElementsAre("metadata 2-5", "metadata.name 3-3", "metadata.labels 4-5",
                          "metadata.labels.version 5-5"));
  EXPECT_THAT(WhySyntaxErrorsAreDoubted(Language::kYaml, chart),
              testing::Optional(HasSubstr("templates")));
  EXPECT_EQ(WhySyntaxErrorsAreDoubted(Language::kYaml, "a: ${{ b }}\nc: \"{{ d }}\"\n"),
            std::nullopt);
}

TEST(Yaml, MayHaveManyLines) {
  const std::string text = "list:\n" + Repeated("  - x\n", 40'000) + "last:\n  key: 1\n";
  EXPECT_THAT(KeysOf("a.yaml", text),
              ElementsAre("list 1-40001", "last 40002-40003", "last.key 40003-40003"));
}

TEST(Toml, TablesHoldTheirKeys) {
  EXPECT_THAT(KeysOf("a.toml", R"(title = "x"
[tool.lint]
"a b" = {on = true}
list = [
  {no = 1},
]

# About the next.
[[bin]]
a.b = 1
)"),
              ElementsAre("title 1-1", "tool.lint 2-6", "tool.lint.a b 3-3", "tool.lint.a b.on 3-3",
                          "tool.lint.list 4-6", "bin 9-10", "bin.a.b 10-10"));
  EXPECT_THAT(ErrorsIn(Language::kToml, "a = \nb = 1\n"), testing::SizeIs(1));
}

TEST(Toml, AKeyOrTableMayNotBeRepeated) {
  const std::string text = "[a]\nx = 1\nx = 2\n[[b]]\nx = 1\n[b.c]\n[[b]]\nx = 1\n[b.c]\n[a]\n";
  EXPECT_THAT(FindRepeatedKeys(OutlineOf(Language::kToml, text), text),
              ElementsAre(testing::Field(&SyntaxError::message, "x is defined twice"),
                          testing::Field(&SyntaxError::message, "a is defined twice")));
}

TEST(Markdown, SectionsNestByTheLevelOfTheirHeadings) {
  EXPECT_THAT(KeysOf("a.md", R"(---
title: Not a heading
---
Café
====
### Deep ###
```sh
# Not a heading
```
> # Nor this

In C#
-----
text

# Next
)"),
              ElementsAre("Café 4-14", "Café.Deep 6-10", "Café.In C# 12-14", "Next 16-16"));
}

TEST(Data, TheOutlineOfHugeOrDeepDataIsBounded) {
  const std::string deep = Repeated(R"({"a":)", 5000) + "1" + Repeated("}", 5000);
  EXPECT_EQ(KeysOf("a.json", deep).size(), kDeepestKey);
  EXPECT_EQ(JsonError("a.json", deep), "");
  const std::vector<std::string> keys =
      KeysOf("a.json", R"({"wide": {)" + Repeated(R"("k":1,)", kMostKeys + 9) + R"(}, "last": 1})");
  EXPECT_EQ(keys.size(), kMostKeys + 1);
  EXPECT_EQ(keys.back(), "last 1-1");
}

TEST(Data, ScannersSurviveDeepNesting) {
  std::string stairs;
  std::string items;
  for (size_t depth = 0; depth < 400; ++depth) {
    stairs += Repeated(" ", depth) + "a:\n";
    items += Repeated("  ", depth) + "- a\n";
  }
  for (const char* path : {"a.json", "a.yaml", "a.toml", "a.md"}) {
    for (const std::string_view part :
         {">", "> ", "- ", "-\t", "1. ", "? ", "[", "{a: ", "1\U0010FFFF"}) {
      KeysOf(path, Repeated(part, 2000) + "x\n");
    }
    KeysOf(path, stairs);
    KeysOf(path, items);
  }
  EXPECT_THAT(KeysOf("a.md", Repeated("> ", 2000) + "x\n\n# After\n"), ElementsAre("After 3-3"));
}

}  // namespace
}  // namespace tandem
