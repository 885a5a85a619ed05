#include "server/operations/skeleton_filter.h"

#include <re2/re2.h>

#include "index/lookup/symbol.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using Mode = api::Skeleton::Mode;
using Params = api::Skeleton::Params;

bool IsLikeClass(SymbolKind kind) {
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct ||
         kind == SymbolKind::kInterface || kind == SymbolKind::kTrait;
}

bool IsValue(SymbolKind kind) {
  return kind == SymbolKind::kVariable || kind == SymbolKind::kConstant ||
         kind == SymbolKind::kProperty;
}

// A private value or a type variable tells less of its file than a public method does.
bool IsIncidental(const Definition& definition, std::string_view text) {
  static const re2::LazyRE2 kTypeVariable = {R"(= *(\w+\.)?(TypeVar|TypeVarTuple|ParamSpec)\()"};
  if (!IsValue(definition.kind)) return false;
  const std::string_view written = definition.extent.In(text).substr(0, 100);
  return definition.name.In(text).starts_with('_') ||
         RE2::PartialMatch(re2::StringPiece(written.data(), written.size()), *kTypeVariable);
}

bool IsExported(const Definition& definition, const Definition* parent) {
  const bool is_public = definition.visibility == Visibility::kPublic;
  if (definition.exported || definition.kind == SymbolKind::kImpl) return true;
  if (definition.kind == SymbolKind::kKey || definition.kind == SymbolKind::kSection) return true;
  if (parent == nullptr) return is_public && !definition.owner.empty();
  if (definition.kind == SymbolKind::kProperty && parent->kind == SymbolKind::kMethod)
    return is_public;
  return is_public && !IsFunctionOrMethod(parent->kind) && parent->kind != SymbolKind::kNamespace;
}

// What fails this takes all that it holds with it.
bool IsVisible(const Definition& definition, const Definition* parent, const Params& params) {
  if ((params.public_only || params.mode == Mode::kPublicApi) && !IsExported(definition, parent)) {
    return false;
  }
  if (params.mode == Mode::kPublicMethods) {
    return definition.visibility == Visibility::kPublic &&
           (parent == nullptr || !IsFunctionOrMethod(parent->kind));
  }
  return params.include_private || definition.visibility != Visibility::kPrivate;
}

// By the start of a word in it, so that `initPool` is one and `definition` is not.
bool IsLifecycleName(std::string_view name) {
  static const re2::LazyRE2 kPattern = {
      "(^|[^a-z])(re|de|un|pre|post|on)?"
      "(start|shut_?down|clean_?up|set_?up|init|destroy|create_app|make_app|stop)"};
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool precedes_lower = i + 1 < name.size() && IsLower(name[i + 1]);
    if (i > 0 && IsUpper(name[i]) && (IsLower(name[i - 1]) || precedes_lower)) words += '_';
    words += ToLower(name[i]);
  }
  return RE2::PartialMatch(words, *kPattern);
}

bool IsWanted(SymbolKind kind, std::string_view name, const Params& params) {
  switch (params.mode) {
    case Mode::kFull:
    case Mode::kSummary:
      return !params.symbols_only || !IsValue(kind);
    case Mode::kPublicApi:
    case Mode::kPublicMethods:
      return (IsFunctionOrMethod(kind) || IsLikeClass(kind)) && !name.starts_with('_');
    case Mode::kRpcApi:
      return IsFunctionOrMethod(kind) && name.starts_with("rpc_");
    case Mode::kLifecycle:
      return IsFunctionOrMethod(kind) && IsLifecycleName(name);
    case Mode::kAppDependencies:
      break;
  }
  return false;
}

}  // namespace

bool IsShown(const Import& import, const Params& params) {
  return params.include_imports && !params.no_imports && !params.symbols_only &&
         !params.selective() && (import.reexported || !params.public_only);
}

std::optional<size_t> RankOf(const Landmark& mark, const Params& params) {
  if (mark.kind == SymbolKind::kFunction && params.selective()) return std::nullopt;
  const bool is_route = mark.kind == SymbolKind::kRoute;
  const bool is_dependency = mark.kind == SymbolKind::kDependency;
  if (is_route ? !params.include_routes : params.public_only) return std::nullopt;
  if (!params.selective()) return is_dependency ? 2 : 0;
  const bool is_wanted = (params.mode == Mode::kPublicApi && !mark.name.starts_with('_')) ||
                         (params.mode == Mode::kRpcApi && is_route) ||
                         (params.mode == Mode::kAppDependencies && is_dependency);
  return is_wanted ? std::optional<size_t>(0) : std::nullopt;
}

std::vector<std::optional<size_t>> RankDefinitions(const Outlined& file, const Params& params,
                                                   uint32_t start) {
  const std::vector<Definition>& all = file.outline->definitions;
  const bool members_matter = params.selective() && params.mode != Mode::kPublicApi;
  std::vector<std::optional<size_t>> ranks(all.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const int32_t parent = all[i].parent;
    const bool nested = parent != Definition::kNoParent;
    if ((nested && !ranks[parent]) || all[i].extent.end <= start) continue;
    if (!IsVisible(all[i], nested ? &all[parent] : nullptr, params)) continue;
    const bool is_minor = IsValue(all[i].kind) || all[i].visibility != Visibility::kPublic;
    // A namespace often holds the whole file, so what it holds is no mere member.
    const bool is_member = nested && !members_matter && all[parent].kind != SymbolKind::kNamespace;
    ranks[i] = (nested ? ranks[parent].value_or(0) : 0) + (!is_member ? 0 : is_minor ? 2 : 1);
    if (!nested && IsCode(file.document->language()) &&
        IsIncidental(all[i], file.document->text())) {
      ranks[i] = 2;
    }
  }
  std::vector<bool> encloses(all.size());
  for (size_t i = all.size(); i-- > 0;) {
    if (!encloses[i] && !IsWanted(all[i].kind, all[i].name.In(file.document->text()), params)) {
      ranks[i].reset();
    }
    if (ranks[i] && all[i].parent != Definition::kNoParent) encloses[all[i].parent] = true;
  }
  return ranks;
}

}  // namespace tandem
