#include "tests/index/syntax/fixture.h"

#include <random>
#include <set>

#include "index/syntax/syntax_tree.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr std::string_view kOpen = "«";
constexpr std::string_view kClose = "»";

std::string Unmark(std::string text) {
  for (size_t open = 0; (open = text.find(kOpen, open)) != std::string::npos;) {
    const size_t close = text.find(kClose, open);
    const size_t label = text.rfind(": ", close);
    text.erase(label, close + kClose.size() - label);
    text.erase(open, kOpen.size());
  }
  return text;
}

std::string Mark(const Outline& outline, std::string_view text) {
  std::vector<Definition> definitions = outline.definitions;
  std::ranges::sort(definitions, std::greater(), [](const Definition& d) { return d.name.begin; });
  std::string marked(text);
  for (const Definition& definition : definitions) {
    const std::string container = ContainerOf(outline, definition, text);
    marked.insert(
        definition.name.end,
        fmt::format(": {}{}{}{}{}", definition.declaration_only ? "declared " : "",
                    NameOf(definition.kind), container.empty() ? "" : " of ", container, kClose));
    marked.insert(definition.name.begin, kOpen);
  }
  return marked;
}

std::string WithCrlf(std::string_view text) {
  std::string result;
  for (const char c : text) result += c == '\n' ? "\r\n" : std::string(1, c);
  return result;
}

// All of an outline, as lines that can be compared.
std::string Dump(const Outline& outline, std::string_view text) {
  std::string dump;
  const auto add = [&](std::initializer_list<ByteRange> ranges) {
    for (const ByteRange range : ranges) dump += fmt::format(" {}-{}", range.begin, range.end);
    dump += '\n';
  };
  for (const Definition& d : outline.definitions) {
    dump += fmt::format("{} {} {} {} {} {}", d.name.In(text), NameOf(d.kind), NameOf(d.visibility),
                        d.exported, d.declaration_only, d.parent);
    add({d.name, d.owner, d.extent, d.signature, d.doc, d.parameters, d.type});
  }
  for (const Import& i : outline.imports) {
    dump += fmt::format("{} {}", i.source.In(text), i.reexported);
    add({i.extent, i.source, i.name, i.alias});
  }
  add({outline.package});
  return dump;
}

void ExpectSurvivesCuts(Language language, const std::string& text) {
  std::mt19937 random(text.size());
  for (int round = 0; round < 40; ++round) {
    const std::string broken = std::string(text).erase(random() % text.size(), random() % 60);
    SCOPED_TRACE(broken);
    const Outline outline = OutlineOf(language, broken);
    ExpectWellFormed(outline, broken);
    for (const Definition& definition : outline.definitions) {
      const std::string described =
          SignatureOf(language, definition, broken) + TypeOf(language, definition, broken);
      EXPECT_EQ(described.find('\n'), std::string::npos);
      EXPECT_LE(DocOf(language, definition, broken).size(), definition.doc.size());
      EXPECT_LE(ParametersOf(language, definition, broken).size(), definition.parameters.size());
    }
  }
}

}  // namespace

std::string Dedent(std::string_view source) {
  if (!source.starts_with('\n')) return std::string(source);
  const size_t margin = source.find_first_not_of(' ', 1) - 1;
  std::string text;
  for (const std::string_view line : Split(source.substr(1), '\n')) {
    text.append(line.substr(std::min(margin, line.size()))) += '\n';
  }
  text.pop_back();
  return text;
}

Outline OutlineOf(Language language, std::string_view text, ParseDepth depth) {
  return ExtractOutline(language, text, Cancellation(), depth).value();
}

void ExpectOutline(std::string_view path, std::string_view marked) {
  SCOPED_TRACE(path);
  const std::string expected = Dedent(marked);
  const std::string text = Unmark(expected);
  const Language language = LanguageOf(path, text);
  ASSERT_EQ(Mark(OutlineOf(language, text), text), expected);
  EXPECT_EQ(Mark(OutlineOf(language, WithCrlf(text)), WithCrlf(text)), WithCrlf(expected));
  ExpectConsistent(language, text);
  ExpectSurvivesCuts(language, text);
}

void ExpectOutlineOfBroken(std::string_view path, std::string_view marked) {
  const std::string text = Unmark(Dedent(marked));
  EXPECT_EQ(Mark(OutlineOf(LanguageOf(path, text), text), text), Dedent(marked));
}

void ExpectConsistent(Language language, std::string_view text) {
  const Outline outline = OutlineOf(language, text);
  ExpectWellFormed(outline, text);
  EXPECT_EQ(Dump(outline, text), Dump(OutlineOf(language, text, ParseDepth::kFull), text));

  const auto tree = SyntaxTree::Parse(language, text, Cancellation()).value();
  std::set<std::string_view> names;
  for (const Definition& definition : outline.definitions) names.insert(definition.name.In(text));
  for (const std::string_view name : names) {
    if (const auto found = FindNameLexically(language, text, name)) {
      EXPECT_EQ(*found, tree->FindName(text, name)) << name;
    }
  }
}

std::vector<uint32_t> TakeMarks(std::string& text) {
  constexpr std::string_view kMark = "§";
  std::vector<uint32_t> offsets;
  for (size_t at = 0; (at = text.find(kMark, at)) != std::string::npos;) {
    offsets.push_back(at);
    text.erase(at, kMark.size());
  }
  return offsets;
}

void ExpectFoundInTree(std::string_view path, std::string_view name, std::string_view marked) {
  std::string text = Dedent(marked);
  const std::vector<uint32_t> expected = TakeMarks(text);
  const auto tree = SyntaxTree::Parse(LanguageOf(path, text), text, Cancellation()).value();
  EXPECT_EQ(tree->FindName(text, name), expected) << text;
  for (const uint32_t offset : expected) {
    EXPECT_EQ(tree->NameAt(text, offset + 1).value_or(ByteRange()).In(text), name);
  }
}

void ExpectWellFormed(const Outline& outline, std::string_view text) {
  const auto is_within = [](ByteRange inner, ByteRange outer) {
    return outer.begin <= inner.begin && inner.begin <= inner.end && inner.end <= outer.end;
  };
  const ByteRange all = {0, static_cast<uint32_t>(text.size())};
  uint32_t last_begin = 0;
  int32_t index = 0;
  for (const Definition& d : outline.definitions) {
    for (const ByteRange range :
         {d.name, d.owner, d.extent, d.signature, d.doc, d.parameters, d.type}) {
      ASSERT_TRUE(is_within(range, all));
    }
    EXPECT_TRUE(!d.name.empty() && is_within(d.name, d.extent) && is_within(d.signature, d.extent))
        << d.name.In(text);
    EXPECT_LE(std::exchange(last_begin, d.extent.begin), d.extent.begin);
    EXPECT_LT(d.parent, index++);
  }
  for (const Import& i : outline.imports) {
    for (const ByteRange range : {i.extent, i.source, i.name, i.alias})
      ASSERT_TRUE(is_within(range, all));
  }
}

std::vector<std::string> ImportsOf(std::string_view path, std::string_view source) {
  const std::string text = Dedent(source);
  const Language language = LanguageOf(path, text);
  ExpectConsistent(language, text);
  std::vector<std::string> imports;
  for (const Import& i : OutlineOf(language, text).imports) {
    imports.push_back(fmt::format("{}{}{}{}{}{}", i.reexported ? "export " : "", i.source.In(text),
                                  i.name.empty() ? "" : ": ", i.name.In(text),
                                  i.alias.empty() ? "" : " as ", i.alias.In(text)));
  }
  return imports;
}

Described Describe(std::string_view path, std::string_view source, std::string_view name) {
  const std::string text = Dedent(source);
  const Language language = LanguageOf(path, text);
  ExpectConsistent(language, text);
  for (const Definition& d : OutlineOf(language, text).definitions) {
    if (d.name.In(text) != name) continue;
    return {SignatureOf(language, d, text), DocOf(language, d, text), TypeOf(language, d, text),
            ParametersOf(language, d, text), std::string(d.extent.In(text))};
  }
  ADD_FAILURE() << name << " is not defined";
  return {};
}

std::vector<std::string> AccessOf(std::string_view path, std::string_view source) {
  const std::string text = Dedent(source);
  std::vector<std::string> access;
  for (const Definition& d : OutlineOf(LanguageOf(path, text), text).definitions) {
    access.push_back(
        fmt::format("{} {}", d.exported ? "exported" : NameOf(d.visibility), d.name.In(text)));
  }
  return access;
}

void PrintTo(const Parameter& parameter, std::ostream* out) {
  *out << parameter.name << " of type " << parameter.type;
}

}  // namespace tandem
