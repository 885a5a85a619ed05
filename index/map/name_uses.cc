#include "index/map/name_uses.h"

#include <algorithm>
#include <map>

#include "index/imports/project_files.h"
#include "index/lookup/declarations.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using syntax::Token;

// The start of a long file tells enough of what it uses.
constexpr size_t kMostBytesLexed = 96 << 10;
// A name with more definitions than this says nothing, and is slow to look up.
constexpr size_t kMostNamesakes = 200;

// Whether a name can be used without an import that leads to its file.
bool HasGlobalNames(Language language) {
  return IsCFamily(language) || language == Language::kRuby || language == Language::kSwift ||
         language == Language::kCSharp || language == Language::kBash;
}

bool SharesNamesInFolder(Language language) {
  return language == Language::kGo || language == Language::kJava ||
         language == Language::kKotlin || language == Language::kPhp;
}

bool IsTarget(const Outlined& file, const Definition& definition) {
  const Language language = file.document->language();
  const bool is_on_top =
      definition.parent == Definition::kNoParent ||
      file.outline->definitions[definition.parent].kind == SymbolKind::kNamespace;
  const bool is_owned = !definition.owner.empty() && language != Language::kLua;
  switch (definition.kind) {
    case SymbolKind::kClass:
    case SymbolKind::kStruct:
    case SymbolKind::kUnion:
    case SymbolKind::kInterface:
    case SymbolKind::kTrait:
    case SymbolKind::kEnum:
    case SymbolKind::kType:
      return is_on_top && !definition.declaration_only;
    case SymbolKind::kFunction:
      return is_on_top && !is_owned;
    case SymbolKind::kMethod:
      return language == Language::kLua;
    case SymbolKind::kConstant:
    case SymbolKind::kVariable:
      // Go's constants are a great many, and none is what a package is about.
      return is_on_top && !IsCFamily(language) && definition.exported &&
             (language != Language::kGo || definition.kind == SymbolKind::kVariable);
    default:
      return false;
  }
}

std::string_view LastWordOf(std::string_view specifier) {
  // Go's major versions: example.com/cobra/v2.
  const std::string_view last = NameOfFile(specifier);
  if (last.size() > 1 && last[0] == 'v' && IsDigit(last[1])) specifier = ParentOf(specifier);
  return specifier.substr(specifier.find_last_of("/.:\\") + 1);
}

}  // namespace

Links LinksOf(const Outlined& file, ModuleFinder& modules) {
  Links links;
  const std::string& text = file.document->text();
  const Language language = file.document->language();
  for (const Import& import : file.outline->imports) {
    const Module& module = modules.ModuleOf(file, import);
    Links::Binding binding = {&module};
    if (module.found()) ++links.resolved;
    const bool is_package = language == Language::kGo || module.files.size() > 2;
    for (const std::string& path : module.files) {
      double& share = links.imported[path];
      share = std::max(share, is_package ? 1.0 / static_cast<double>(module.files.size() + 1) : 1);
    }
    const std::string_view name = import.name.In(text);
    if (!name.empty() && name != "*" && !module.files.empty()) {
      std::vector<std::string> files = modules.FilesOf(file, import);
      const bool is_passed_on = files.size() > module.files.size();
      links.origins.push_back(
          std::make_unique<std::string>(std::move(is_passed_on ? files.back() : files[0])));
      binding.name = name;
      binding.origin = *links.origins.back();
      links.imported[binding.origin] = 1;
    }
    const std::string_view called = !import.alias.empty() ? import.alias.In(text)
                                    : !name.empty()       ? name
                                                          : LastWordOf(import.source.In(text));
    if (!HasGlobalNames(language)) links.bindings.emplace(called, binding);
  }
  links.imported.erase(file.document->path());
  return links;
}

NameTable::NameTable(UseGraph& graph) : graph_(graph) {
  absl::flat_hash_map<std::string_view, size_t> numbers;
  for (uint32_t file = 0; file < graph.files.size(); ++file) {
    const std::string_view folder = ParentOf(graph.files[file].document->path());
    folders_.push_back(numbers.emplace(folder, numbers.size()).first->second);
    AddTargets(file);
  }
  for (uint32_t file = 0; file < graph.files.size(); ++file) {
    AddMethods(file);
    if (IsCFamily(graph.files[file].document->language())) AddStandIns(file);
  }
}

void NameTable::AddTargets(uint32_t file) {
  const UseGraph::File& source = graph_.files[file];
  const std::vector<Definition>& definitions = source.outline->definitions;
  const bool may_be_partial = source.document->language() == Language::kCSharp;
  for (uint32_t i = 0; i < definitions.size(); ++i) {
    const Definition& definition = definitions[i];
    if (!IsTarget(source, definition)) continue;
    const size_t bytes = definition.extent.size() + definition.doc.size();
    const std::string_view name = definition.name.In(source.document->text());
    std::vector<uint32_t>& namesakes = by_name_[name];
    // A partial class is spread over its folder, and is at home in the file of its name.
    const auto same =
        std::ranges::find_if(namesakes.rbegin(), namesakes.rend(), [&](uint32_t each) {
          return !may_be_partial || folders_[graph_.targets[each].file] == folders_[file];
        });
    if (same == namesakes.rend() || (!may_be_partial && graph_.targets[*same].file != file)) {
      namesakes.push_back(graph_.targets.size());
      graph_.targets.push_back({file, i, bytes});
      continue;
    }
    UseGraph::Target& target = graph_.targets[*same];
    if (target.file == file ? bytes > target.bytes : StemOf(source.document->path()) == name) {
      target.file = file;
      target.definition = i;
    }
    target.bytes += bytes;
  }
}

// Those written outside their type, as in Go, Rust and C++.
void NameTable::AddMethods(uint32_t file) {
  const UseGraph::File& source = graph_.files[file];
  const std::string& path = source.document->path();
  for (const Definition& definition : source.outline->definitions) {
    const ByteRange type =
        definition.kind == SymbolKind::kImpl ? definition.name : definition.owner;
    if (type.empty() || source.standing != Standing::kProduct) continue;
    const std::span<const uint32_t> owners = Named(type.In(source.document->text()));
    auto owner = std::ranges::find_if(owners, [&](uint32_t each) { return PathOf(each) == path; });
    if (owner == owners.end()) {
      owner = std::ranges::find_if(owners, [&](uint32_t each) {
        return owners.size() == 1 || ParentOf(PathOf(each)) == ParentOf(path);
      });
    }
    if (owner != owners.end()) graph_.targets[*owner].bytes += definition.extent.size();
  }
}

// To use `typedef struct object obj` or `extern struct server server` is to use the struct.
void NameTable::AddStandIns(uint32_t file) {
  const UseGraph::File& source = graph_.files[file];
  const std::string& text = source.document->text();
  for (const Definition& definition : source.outline->definitions) {
    if (definition.kind != SymbolKind::kType && definition.kind != SymbolKind::kVariable) continue;
    const std::string_view written = definition.extent.In(text);
    if (!written.starts_with("typedef struct ") && !written.starts_with("extern struct ")) continue;
    const std::string_view name = definition.name.In(text);
    const std::string_view tag = Split(written, ' ')[2];
    const std::span<const uint32_t> structs = Named(tag);
    if (tag == name || structs.size() != 1) continue;
    const uint32_t target = structs[0];
    std::vector<uint32_t>& namesakes = by_name_[name];
    std::erase_if(namesakes, [&](uint32_t each) { return graph_.targets[each].file == file; });
    namesakes.push_back(target);
  }
}

const std::string& NameTable::PathOf(uint32_t target) const {
  return graph_.files[graph_.targets[target].file].document->path();
}

const Definition& NameTable::DefinitionOf(uint32_t target) const {
  const UseGraph::Target& at = graph_.targets[target];
  return graph_.files[at.file].outline->definitions[at.definition];
}

std::span<const uint32_t> NameTable::Named(std::string_view name) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end() || found->second.size() > kMostNamesakes) return {};
  return found->second;
}

// Failing the module's own files, a package is taken to re-export from those under it.
std::optional<uint32_t> NameTable::Within(const Links::Binding& binding,
                                          std::string_view name) const {
  const Module& module = *binding.module;
  if (!module.found()) return std::nullopt;
  const std::string_view first = module.files.empty() ? std::string_view() : module.files[0];
  const bool is_go = first.ends_with(".go");
  const bool has_folder = !is_go && (module.folder || StemOf(first) == "index");
  const std::string_view folder = module.folder ? *module.folder : ParentOf(first);
  std::optional<uint32_t> below;
  for (const uint32_t target : Named(name)) {
    const std::string& path = PathOf(target);
    if (is_go ? ParentOf(path) == folder : path == first || path == binding.origin) return target;
    if (has_folder && !below && IsWithin(path, folder)) below = target;
  }
  return below;
}

std::optional<uint32_t> NameTable::Visible(size_t user, const Links& links,
                                           std::string_view name) const {
  const Document& document = *graph_.files[user].document;
  const Language language = document.language();
  const bool sees_imported = HasGlobalNames(language) || links.bindings.contains("*");
  if (!sees_imported && !SharesNamesInFolder(language)) return std::nullopt;
  std::optional<uint32_t> best;
  int best_merit = 0;
  for (const uint32_t target : Named(name)) {
    const bool is_beside = folders_[graph_.targets[target].file] == folders_[user];
    if (!sees_imported && !is_beside) continue;
    const Definition& definition = DefinitionOf(target);
    const UseGraph::File& definer = graph_.files[graph_.targets[target].file];
    if (&definer == &graph_.files[user] && !definition.declaration_only) return std::nullopt;
    const std::string& path = definer.document->path();
    const Language other = definer.document->language();
    const bool is_imported = sees_imported && links.imported.contains(path);
    const bool is_global = HasGlobalNames(language) && definer.standing == Standing::kProduct &&
                           (other == language || (IsCFamily(other) && IsCFamily(language))) &&
                           (definition.visibility != Visibility::kPrivate || path.ends_with(".h"));
    if (!is_imported && !is_global && !(is_beside && SharesNamesInFolder(language))) continue;
    const int merit = 1 + (definition.declaration_only ? 0 : 4) + (is_imported ? 2 : 0) + is_beside;
    if (merit > std::exchange(best_merit, std::max(merit, best_merit))) best = target;
  }
  return best;
}

std::vector<UseGraph::Use> NameTable::UsesIn(size_t user, const Links& links) const {
  const UseGraph::File& file = graph_.files[user];
  const Language language = file.document->language();
  const syntax::Tokens tokens =
      syntax::Tokenize(syntax::UnitOf(language).lexical_rules,
                       std::string_view(file.document->text()).substr(0, kMostBytesLexed));
  // Each spelling is looked up once: a name, after what qualifies it.
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, uint32_t> spellings;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens.IsWord(i)) continue;
    const bool is_member =
        tokens.Is(i - 1, '.') ||
        (tokens.Is(i - 1, Token::kArrow) && (IsCFamily(language) || language == Language::kPhp));
    const bool is_scoped = tokens.Is(i - 1, Token::kScope) && !HasGlobalNames(language);
    const std::string_view qualifier = is_member || is_scoped ? tokens.Word(i - 2) : "";
    if ((is_member || is_scoped) && !links.bindings.contains(qualifier)) continue;
    // In C, variables are spelt like types and functions.
    const bool stands_alone = IsCFamily(language) && !IsUpper(tokens.Word(i)[0]) &&
                              !tokens.IsAny(i + 1, "(<*&.w") && tokens.Word(i - 1) != "struct";
    if (!stands_alone) ++spellings[{qualifier, tokens.Word(i)}];
  }

  std::map<uint32_t, uint32_t> counts;
  for (const auto& [spelling, count] : spellings) {
    const auto& [qualifier, name] = spelling;
    const auto bound = links.bindings.find(qualifier.empty() ? name : qualifier);
    std::optional<uint32_t> target;
    if (bound == links.bindings.end()) {
      target = Visible(user, links, name);
    } else if (!qualifier.empty()) {
      target = Within(bound->second, name);
    } else if (language != Language::kGo) {
      target = Within(bound->second, bound->second.name.empty() ? name : bound->second.name);
    }
    if (target && graph_.targets[*target].file != user) counts[*target] += count;
  }
  std::vector<UseGraph::Use> uses;
  uses.reserve(counts.size());
  for (const auto& [target, count] : counts) uses.push_back({target, count});
  return uses;
}

}  // namespace tandem
