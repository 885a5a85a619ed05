#include "index/syntax/landmarks.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "index/syntax/brackets.h"
#include "index/syntax/landmarks/finders.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

bool MayHoldAny(Language language, std::string_view text) {
  static const re2::LazyRE2 kPython = {
      R"(@[\w.]*(get|post|put|patch|delete|head|options|trace|route|websocket|view)\(|)"
      R"(\.add_(url_rule|\w*route|get|post|put|patch|delete|head|options|view)|web\.\w+\(|)"
      R"(Route\(|)"
      R"(app\[|Table\(|__tablename__|Model\b|models\.)"};
  static const re2::LazyRE2 kScript = {
      R"(\.route\(|express|Router|\b(\w*App|app|router)\s*\.|\(\s*_?(req|request|ctx)\b)"};
  const re2::StringPiece piece(text.data(), text.size());
  if (language == Language::kPython) return RE2::PartialMatch(piece, *kPython);
  return IsScript(language) && RE2::PartialMatch(piece, *kScript);
}

syntax::Tokens PairedTokensOf(Language language, std::string_view text) {
  syntax::Tokens tokens = Tokenize(syntax::UnitOf(language).lexical_rules, text);
  PairBrackets(tokens);
  return tokens;
}

}  // namespace

std::vector<Landmark> FindLandmarks(Language language, std::string_view text,
                                    const Outline& outline) {
  std::vector<Landmark> found;
  if (!MayHoldAny(language, text)) return found;
  const syntax::Tokens tokens = PairedTokensOf(language, text);
  const syntax::CallReader source(tokens, outline);
  if (language == Language::kPython) {
    FindPythonRoutes(source, found);
    FindDependencies(source, found);
    FindTables(source, found);
  } else {
    FindExpressRoutes(source, found);
  }
  std::ranges::stable_sort(found, {}, [](const Landmark& mark) { return mark.extent.begin; });
  return found;
}

std::vector<Landmark> FindTestBlocks(Language language, std::string_view text,
                                     const Outline& outline) {
  std::vector<Landmark> found;
  if (!IsScript(language)) return found;
  const syntax::Tokens tokens = PairedTokensOf(language, text);
  const syntax::CallReader source(tokens, outline);
  for (size_t first = 0; first < tokens.size(); ++first) {
    const std::string_view runner = tokens.Word(first);
    if (!IsOneOf(runner, {"test", "it", "describe", "suite"}) || tokens.Is(first - 1, '.')) {
      continue;
    }
    // Past `.serial` or `.each(cases)`.
    size_t opener = first + 1;
    while (tokens.Is(opener, '.') && tokens.IsWord(opener + 1)) opener += 2;
    if (tokens.Is(opener, '(') && tokens.Is(tokens.Skip(opener), '(')) opener = tokens.Skip(opener);
    if (!tokens.Is(opener, '(') || !tokens.IsAny(opener + 1, "sf")) continue;
    const syntax::Arguments arguments = source.ArgumentsAt(opener);
    if (arguments.positional.size() < 2) continue;
    const std::string name = fmt::format("{}: {}", runner, source.Evaluate(arguments.At(0)));
    found.push_back({.kind = SymbolKind::kFunction,
                     .name = name,
                     .source = std::string(runner),
                     .signature = name,
                     .place = source.RangeOf(arguments.At(0)),
                     .extent = source.RangeOf({first, tokens.Skip(opener)})});
  }
  return found;
}

}  // namespace tandem
