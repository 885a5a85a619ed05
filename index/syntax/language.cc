#include "index/syntax/language.h"

#include <array>
#include <string>

#include "index/syntax/language_unit.h"
#include "index/syntax/languages/c_words.h"

namespace tandem {
namespace syntax {

extern const LanguageUnit kCUnit, kCppUnit, kPythonUnit, kTypeScriptUnit, kTsxUnit, kJavaScriptUnit,
    kGoUnit, kRustUnit;

namespace {

constexpr std::array kUnits = {&kCUnit,   &kCppUnit,        &kPythonUnit, &kTypeScriptUnit,
                               &kTsxUnit, &kJavaScriptUnit, &kGoUnit,     &kRustUnit};

size_t IndexOf(Language language) {
  return std::ranges::find(kUnits, language, &LanguageUnit::language) - kUnits.begin();
}

}  // namespace

const LanguageUnit& UnitOf(Language language) { return *kUnits.at(IndexOf(language)); }

const Grammar& GrammarOf(Language language) {
  // Never destroyed, as other threads may still be parsing at exit.
  static const auto* const grammars = [] {
    auto* all = new std::vector<Grammar>;
    for (const LanguageUnit* unit : kUnits) all->emplace_back(unit->grammar());
    return all;
  }();
  return grammars->at(IndexOf(language));
}

}  // namespace syntax

std::span<const Language> AllLanguages() {
  static const auto languages = [] {
    std::array<Language, syntax::kUnits.size()> all = {};
    std::ranges::transform(syntax::kUnits, all.begin(), &syntax::LanguageUnit::language);
    return all;
  }();
  return languages;
}

std::string_view NameOf(Language language) {
  return language == Language::kNone ? "" : syntax::UnitOf(language).name;
}

Language LanguageOfPath(std::string_view path) {
  const size_t dot = path.find_last_of("./ ");
  if (dot == std::string_view::npos || path[dot] != '.') return Language::kNone;
  const std::string extension = std::string(path.substr(dot)) + ' ';
  for (const syntax::LanguageUnit* unit : syntax::kUnits) {
    if (unit->extensions.find(extension) != std::string_view::npos) return unit->language;
  }
  return Language::kNone;
}

Language LanguageOf(std::string_view path, std::string_view text) {
  return path.ends_with(".h") && syntax::IsCppHeader(text) ? Language::kCpp : LanguageOfPath(path);
}

}  // namespace tandem
