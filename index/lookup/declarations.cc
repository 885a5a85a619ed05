#include "index/lookup/declarations.h"

#include <absl/container/flat_hash_map.h>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Of the symbols with one name and one owner.
constexpr size_t kMostCompared = 500;

// Weakest first.
enum class Kinship { kNone, kSameArity, kSure, kSureByInclude, kSureInSameFile };

bool IsTypeOrNamespace(SymbolKind kind) {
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
  // Of the headers that declare the name, the one that this body's file includes.
  std::string_view header;
};

std::string_view WithoutExtensions(std::string_view path) {
  return path.substr(0, path.find('.', path.size() - NameOfFile(path).size()));
}

size_t SharedPrefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

std::string_view HeaderOf(const Symbol& body, const std::vector<std::string_view>& headers) {
  std::string_view best;
  const auto nearness = [&](std::string_view header) {
    return std::pair(
        ParentOf(header) == ParentOf(body.path()) ? SIZE_MAX : SharedPrefix(header, body.path()),
        -std::ssize(header));
  };
  for (const Import& import : body.outline->imports) {
    std::string_view written = import.source.In(body.document->text());
    while (written.starts_with("../") || written.starts_with("./"))
      written.remove_prefix(written.find('/') + 1);
    for (const std::string_view header : headers) {
      const bool fits =
          header.ends_with(written) &&
          (header.size() == written.size() || header[header.size() - written.size() - 1] == '/');
      if (fits && (best.empty() || nearness(header) > nearness(best))) best = header;
    }
  }
  return best;
}

Kinship KinshipOf(const Facts& declared, const Facts& other) {
  const Symbol& declaration = *declared.symbol;
  const Definition& body = other.symbol->definition();
  const Language language = other.symbol->document->language();
  const bool same_file = declaration.path() == other.symbol->path();
  // A member has but one declaration, however many platforms give it a body.
  const bool is_included =
      other.header == declaration.path() || (IsCFamily(language) && !body.owner.empty());
  const Kinship sure = same_file     ? Kinship::kSureInSameFile
                       : is_included ? Kinship::kSureByInclude
                                     : Kinship::kSure;
  if (!CanReferTo(declaration.document->language(), language)) return Kinship::kNone;
  if (!IsCFamily(language)) {
    const bool same_module =
        WithoutExtensions(declaration.path()) == WithoutExtensions(other.symbol->path());
    // A type may share its name with a function.
    const bool same_sort =
        IsTypeOrNamespace(declaration.definition().kind) == IsTypeOrNamespace(body.kind);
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

std::vector<Candidate> GroupDeclarations(const std::vector<Symbol>& symbols) {
  std::vector<Facts> all(symbols.begin(), symbols.end());
  std::vector<std::string_view> headers;
  for (const Symbol& symbol : symbols) {
    if (symbol.definition().declaration_only && IsCFamily(symbol.document->language()) &&
        headers.size() < kMostCompared) {
      headers.push_back(symbol.path());
    }
  }
  for (Facts& facts : all) {
    if (!headers.empty() && !facts.symbol->definition().declaration_only)
      facts.header = HeaderOf(*facts.symbol, headers);
  }
  std::vector<Candidate> candidates;
  absl::flat_hash_map<std::string_view, std::vector<std::pair<const Facts*, size_t>>> by_owner;
  const auto stand_alone = [&](const Facts& facts) {
    auto& peers = by_owner[facts.OwnerAndName()];
    if (peers.size() < kMostCompared) peers.emplace_back(&facts, candidates.size());
    candidates.push_back({*facts.symbol});
  };
  const auto join_kin = [&](const Facts& declared, Kinship least) {
    std::vector<Candidate*> closest;
    std::pair<Kinship, size_t> best(Kinship::kNone, 0);
    for (const auto& [other, index] : by_owner[declared.OwnerAndName()]) {
      const Kinship kinship = KinshipOf(declared, *other);
      const bool spoken_for =
          kinship == Kinship::kSameArity && !candidates[index].declarations.empty();
      // One header may serve a body for each architecture.
      const bool is_shared = kinship == Kinship::kSureByInclude;
      const std::pair rank(
          kinship, is_shared ? 0 : SharedPrefix(declared.symbol->path(), other->symbol->path()));
      if (rank < best || (rank == best && !is_shared) || kinship < least || spoken_for) continue;
      if (rank > best) closest.clear();
      closest.push_back(&candidates[index]);
      best = rank;
    }
    for (Candidate* candidate : closest) candidate->declarations.push_back(*declared.symbol);
    return !closest.empty();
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
