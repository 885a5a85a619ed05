#include "index/query/declarations.h"

#include <absl/container/flat_hash_map.h>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Of the symbols with one name and one owner.
constexpr size_t kMostCompared = 500;

// Weakest first.
enum class Kinship { kNone, kSameArity, kSure, kSureInSameFile };

bool IsScript(Language language) {
  return language == Language::kTypeScript || language == Language::kTsx ||
         language == Language::kJavaScript;
}

bool IsType(SymbolKind kind) {
  return kind == SymbolKind::kInterface || kind == SymbolKind::kType ||
         kind == SymbolKind::kNamespace;
}

// Without what may differ between a prototype and its body: spacing, `const` and qualifiers.
std::string BareType(std::string_view type) {
  std::string bare;
  while (!type.empty()) {
    size_t size = 1;
    while (IsWordByte(type[0]) && size < type.size() && IsWordByte(type[size])) ++size;
    const std::string_view token = type.substr(0, size);
    type.remove_prefix(size);
    if (token != " " && token != ":" && token != "const" && !type.starts_with("::")) bare += token;
  }
  return bare;
}

struct Facts {
  explicit Facts(const Symbol& of) : symbol(&of), dotted_name('.' + of.QualifiedName()) {
    const Language language = of.document->language();
    if (!IsCFamily(language)) return;
    for (const Parameter& parameter :
         ParametersOf(language, of.definition(), of.document->text())) {
      if (parameter.type != "void") parameter_types.push_back(BareType(parameter.type));
    }
  }

  // Symbols that differ in this are never kin.
  std::string_view OwnerAndName() const {
    const size_t name = dotted_name.size() - symbol->name().size() - 1;
    return std::string_view(dotted_name).substr(name == 0 ? 0 : dotted_name.rfind('.', name - 1));
  }

  bool IsLocalToFile() const {
    const Definition& definition = symbol->definition();
    return !definition.exported && definition.owner.empty() &&
           definition.parent == Definition::kNoParent;
  }

  const Symbol* symbol;
  std::string dotted_name;
  std::vector<std::string> parameter_types;
};

std::string_view WithoutExtensions(std::string_view path) {
  return path.substr(0, path.size() - NameOfFile(path).size() + NameOfFile(path).find('.'));
}

Kinship KinshipOf(const Facts& declared, const Facts& other) {
  const Symbol& declaration = *declared.symbol;
  const Definition& body = other.symbol->definition();
  const Language language = other.symbol->document->language();
  const bool same_file = declaration.path() == other.symbol->path();
  const Kinship sure = same_file ? Kinship::kSureInSameFile : Kinship::kSure;
  if (!CanReferTo(declaration.document->language(), language)) return Kinship::kNone;
  if (!IsCFamily(language)) {
    const bool same_module =
        WithoutExtensions(declaration.path()) == WithoutExtensions(other.symbol->path());
    // A type may share its name with a function.
    const bool same_sort = IsType(declaration.definition().kind) == IsType(body.kind);
    return same_module && same_sort && declared.dotted_name == other.dotted_name ? sure
                                                                                 : Kinship::kNone;
  }

  // After `using namespace`, a member is defined under a shorter name than it was declared by.
  const bool same_name = declared.dotted_name == other.dotted_name ||
                         (!body.owner.empty() && declared.dotted_name.ends_with(other.dotted_name));
  if (!same_name || body.kind == SymbolKind::kMacro ||
      declaration.definition().parameters.empty() != body.parameters.empty() ||
      (!same_file && (declared.IsLocalToFile() || other.IsLocalToFile())) ||
      declared.parameter_types.size() != other.parameter_types.size()) {
    return Kinship::kNone;
  }
  // C has no overloads, and a member's body must have been declared, if in other words.
  if (declared.parameter_types == other.parameter_types) return sure;
  if (body.declaration_only) return Kinship::kNone;
  return language == Language::kC ? sure
         : body.owner.empty()     ? Kinship::kNone
                                  : Kinship::kSameArity;
}

}  // namespace

bool IsCFamily(Language language) { return language == Language::kC || language == Language::kCpp; }

bool CanReferTo(Language from, Language to) {
  const auto is_jvm = [](Language language) {
    return language == Language::kJava || language == Language::kKotlin;
  };
  return from == to || (IsCFamily(from) && IsCFamily(to)) || (IsScript(from) && IsScript(to)) ||
         (is_jvm(from) && is_jvm(to));
}

std::vector<Candidate> GroupDeclarations(const std::vector<Symbol>& symbols) {
  const std::vector<Facts> all(symbols.begin(), symbols.end());
  std::vector<Candidate> candidates;
  absl::flat_hash_map<std::string_view, std::vector<std::pair<const Facts*, size_t>>> by_owner;
  const auto stand_alone = [&](const Facts& facts) {
    auto& peers = by_owner[facts.OwnerAndName()];
    if (peers.size() < kMostCompared) peers.emplace_back(&facts, candidates.size());
    candidates.push_back({*facts.symbol});
  };
  const auto join_kin = [&](const Facts& declared, Kinship least) {
    Candidate* closest = nullptr;
    Kinship best = Kinship::kNone;
    for (const auto& [other, index] : by_owner[declared.OwnerAndName()]) {
      const Kinship kinship = KinshipOf(declared, *other);
      const bool spoken_for =
          kinship == Kinship::kSameArity && !candidates[index].declarations.empty();
      if (kinship <= best || kinship < least || spoken_for) continue;
      closest = &candidates[index];
      best = kinship;
    }
    if (closest != nullptr) closest->declarations.push_back(*declared.symbol);
    return closest != nullptr;
  };

  for (const Facts& facts : all) {
    if (!facts.symbol->definition().declaration_only) stand_alone(facts);
  }
  std::vector<const Facts*> unmatched;
  for (const Facts& facts : all) {
    if (facts.symbol->definition().declaration_only && !join_kin(facts, Kinship::kSure))
      unmatched.push_back(&facts);
  }
  for (const Facts* facts : unmatched) {
    if (!join_kin(*facts, Kinship::kSameArity)) stand_alone(*facts);
  }
  return candidates;
}

}  // namespace tandem
