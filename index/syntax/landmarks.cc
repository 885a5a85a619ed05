#include "index/syntax/landmarks.h"

#include <re2/re2.h>

#include "index/syntax/brackets.h"
#include "index/syntax/landmarks/finders.h"
#include "index/syntax/language_unit.h"

namespace tandem {
namespace {

bool MayHoldAny(Language language, std::string_view text) {
  static const re2::LazyRE2 kPython = {
      R"(@[\w.]*(get|post|put|patch|delete|head|options|trace|route|websocket|view)\(|)"
      R"(\.add_(url_rule|\w*route|get|post|put|patch|delete|head|options|view)|web\.\w+\(|)"
      R"(app\[|Table\(|__tablename__|Model\b|models\.)"};
  static const re2::LazyRE2 kScript = {
      R"(\.route\(|express|Router|\b(\w*App|app|router)\s*\.|\(\s*_?(req|request|ctx)\b)"};
  const re2::StringPiece piece(text.data(), text.size());
  switch (language) {
    case Language::kPython:
      return RE2::PartialMatch(piece, *kPython);
    case Language::kJavaScript:
    case Language::kTypeScript:
    case Language::kTsx:
      return RE2::PartialMatch(piece, *kScript);
    default:
      return false;
  }
}

}  // namespace

std::vector<Landmark> FindLandmarks(Language language, std::string_view text,
                                    const Outline& outline) {
  std::vector<Landmark> found;
  if (!MayHoldAny(language, text)) return found;
  syntax::Tokens tokens = Tokenize(syntax::UnitOf(language).lexical_rules, text);
  PairBrackets(tokens);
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

}  // namespace tandem
