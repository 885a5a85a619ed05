#include "index/syntax/language.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>

#include "index/syntax/language_unit.h"
#include "index/syntax/languages/c_words.h"
#include "index/syntax/shebang.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace syntax {

extern const LanguageUnit kCUnit, kCppUnit, kPythonUnit, kTypeScriptUnit, kTsxUnit, kJavaScriptUnit,
    kGoUnit, kRustUnit;
extern const LanguageUnit kRubyUnit, kPhpUnit, kLuaUnit, kBashUnit;
extern const LanguageUnit kJavaUnit, kCSharpUnit, kKotlinUnit, kSwiftUnit;
extern const LanguageUnit kJsonUnit, kYamlUnit, kTomlUnit, kMarkdownUnit;

namespace {

constexpr std::array kUnits = {&kCUnit,    &kCppUnit,        &kPythonUnit, &kTypeScriptUnit,
                               &kTsxUnit,  &kJavaScriptUnit, &kGoUnit,     &kRustUnit,
                               &kRubyUnit, &kPhpUnit,        &kLuaUnit,    &kBashUnit,
                               &kJavaUnit, &kCSharpUnit,     &kKotlinUnit, &kSwiftUnit,
                               &kJsonUnit, &kYamlUnit,       &kTomlUnit,   &kMarkdownUnit};

size_t IndexOf(Language language) {
  return std::ranges::find(kUnits, language, &LanguageUnit::language) - kUnits.begin();
}

// The language that has `word` in one of its lists.
template <std::string_view LanguageUnit::*kList>
Language FindListing(std::string_view word) {
  // Never destroyed, as other threads may still be indexing at exit.
  static const auto* const kListed = [] {
    auto* listed = new absl::flat_hash_map<std::string_view, Language>();
    for (const LanguageUnit* unit : kUnits) {
      for (const std::string_view each : Split(unit->*kList, ' ')) {
        if (!each.empty()) listed->emplace(each, unit->language);
      }
    }
    return listed;
  }();
  const auto found = kListed->find(word);
  return found == kListed->end() ? Language::kNone : found->second;
}

}  // namespace

const LanguageUnit& UnitOf(Language language) { return *kUnits.at(IndexOf(language)); }

const Grammar& GrammarOf(Language language) {
  // Never destroyed, as other threads may still be parsing at exit.
  static const auto* const grammars = [] {
    auto* all = new std::vector<Grammar>;
    for (const LanguageUnit* unit : kUnits) all->emplace_back(unit->grammar(), unit->mask);
    return all;
  }();
  return grammars->at(IndexOf(language));
}

}  // namespace syntax

namespace {

// As written first, since `.C` and `.H` are C++.
Language LanguageOfExtension(std::string_view extension) {
  const Language language = syntax::FindListing<&syntax::LanguageUnit::extensions>(extension);
  if (language != Language::kNone || std::ranges::none_of(extension, IsUpper)) return language;
  return syntax::FindListing<&syntax::LanguageUnit::extensions>(ToLower(extension));
}

}  // namespace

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
  const std::string_view name = NameOfFile(path);
  const Language language = syntax::FindListing<&syntax::LanguageUnit::file_names>(name);
  const size_t dot = name.rfind('.');
  if (language != Language::kNone || dot == std::string_view::npos) return language;
  return LanguageOfExtension(name.substr(dot));
}

Language LanguageOf(std::string_view path, std::string_view text) {
  if (path.ends_with(".h") && syntax::IsCppHeader(text)) return Language::kCpp;
  const Language language = LanguageOfPath(path);
  if (language != Language::kNone) return language;
  return syntax::FindListing<&syntax::LanguageUnit::interpreters>(InterpreterOf(text));
}

}  // namespace tandem
