#include "index/resolve/program.h"

#include <map>

#include "index/binding/bind.h"
#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem::resolve {
namespace {

// The text, its outline and its bindings together, for each byte of the text.
constexpr size_t kBytesPerByte = 6;

bool IsNested(const Symbol& symbol) {
  const std::vector<Definition>& all = symbol.outline->definitions;
  const Definition& definition = symbol.definition();
  if (definition.kind == SymbolKind::kMethod || definition.kind == SymbolKind::kProperty) {
    return true;
  }
  return definition.parent != Definition::kNoParent &&
         all[definition.parent].kind != SymbolKind::kNamespace;
}

// The definition that stands where an extension is offered: a Kotlin one itself, or the static
// class that holds a C# one. Null for anything else.
const Definition* HolderOfExtension(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  const Language language = symbol.document->language();
  if (definition.parent == Definition::kNoParent) {
    return language == Language::kKotlin && !definition.owner.empty() ? &definition : nullptr;
  }
  if (language != Language::kCSharp) return nullptr;
  const Definition& parent = symbol.outline->definitions[definition.parent];
  if (parent.kind == SymbolKind::kImpl && parent.parent != Definition::kNoParent) {
    return &symbol.outline->definitions[parent.parent];
  }
  const std::string_view parameters = definition.parameters.In(symbol.document->text());
  const size_t word = parameters.find("this ");
  const bool extends = word != parameters.npos && !IsWordByte(parameters[word - 1]);
  return extends ? &parent : nullptr;
}

// The definition that lies where this one's name is seen. A plain enum is no scope for its
// constants, and nor is a struct of C for the tags and constants inside it.
Symbol HostInC(Symbol symbol) {
  const std::vector<Definition>& all = symbol.outline->definitions;
  const bool is_c = symbol.document->language() == Language::kC;
  const bool is_constant = symbol.definition().kind == SymbolKind::kEnumMember;
  if (!is_constant && !(is_c && IsTag(symbol.definition()))) return symbol;
  for (int32_t outer = symbol.definition().parent; outer != Definition::kNoParent;
       outer = all[outer].parent) {
    const std::string_view head = all[outer].signature.In(symbol.document->text());
    const bool is_scoped = head.starts_with("enum class") || head.starts_with("enum struct");
    const bool holds_anonymous_enum = all[outer].kind == SymbolKind::kVariable ||
                                      all[outer].kind == SymbolKind::kConstant ||
                                      all[outer].kind == SymbolKind::kProperty;
    const bool is_open =
        is_c ? all[outer].kind != SymbolKind::kFunction
             : (all[outer].kind == SymbolKind::kEnum && !is_scoped) || holds_anonymous_enum;
    if (!is_open) break;
    symbol.index = outer;
  }
  return symbol;
}

Definer DefinerOf(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  std::string space = PackageOf(symbol);
  const bool is_c = IsCFamily(symbol.document->language());
  const Symbol host = is_c ? HostInC(symbol) : symbol;
  const bool may_be_friend = is_c && definition.kind == SymbolKind::kFunction;
  const bool is_tag = is_c && IsTag(definition);
  const Definition* holder = HolderOfExtension(symbol);
  const std::string container =
      holder == &definition ? ""
                            : ContainerOf(*symbol.outline, holder ? *holder : host.definition(),
                                          symbol.document->text());
  if (!space.empty() && !container.empty()) space += '.';
  return {.path = symbol.path(),
          .offset = definition.name.begin,
          .language = symbol.document->language(),
          .kind = definition.kind,
          .space = space + container,
          // A class that its outer class only declares is as visible as that declaration.
          .exported = definition.exported || (is_tag && !definition.owner.empty()),
          .is_nested = holder == nullptr && !may_be_friend && IsNested(host),
          .in_module = !symbol.outline->imports.empty() ||
                       std::ranges::any_of(symbol.outline->definitions, &Definition::exported),
          .is_tag = is_tag};
}

// The `impl` blocks and extensions that are named after `type`.
std::vector<Symbol> ExtensionsIn(const Outlined& file, std::string_view type) {
  std::vector<Symbol> symbols;
  const Language language = file.document->language();
  if (language != Language::kRust && language != Language::kSwift) return symbols;
  for (size_t i = 0; i < file.outline->definitions.size(); ++i) {
    const Symbol symbol{file, i};
    if (symbol.definition().kind == SymbolKind::kImpl && symbol.name() == type)
      symbols.push_back(symbol);
  }
  return symbols;
}

}  // namespace

bool IsTag(const Definition& definition) {
  const SymbolKind kind = definition.kind;
  return (kind == SymbolKind::kStruct || kind == SymbolKind::kUnion || kind == SymbolKind::kEnum ||
          kind == SymbolKind::kClass) &&
         definition.name.begin < definition.signature.end;
}

const Unit& Unit::Prelude(Language language) {
  // Never destroyed, as other threads may still be resolving at exit.
  static const auto* const preludes = [] {
    auto* all = new std::map<Language, const Unit*>;
    for (const Language each : AllLanguages()) {
      const binding::Dialect* dialect = binding::DialectOf(each);
      if (dialect == nullptr) continue;
      const std::string_view extensions = syntax::UnitOf(each).extensions;
      const auto document = std::make_shared<Document>(
          fmt::format("/prelude{}", extensions.substr(0, extensions.find(' '))),
          std::string(dialect->prelude));
      (*all)[each] = new Unit({document, std::make_shared<Outline>()});
    }
    return all;
  }();
  const Language shared = binding::DialectOf(language)->prelude_language;
  return *preludes->at(shared == Language::kNone ? language : shared);
}

const binding::Bindings& Unit::bindings() const {
  std::call_once(bound_, [&] {
    const Document& document = *file_.document;
    StatusOr<binding::BindingsPtr> bound =
        is_prelude() ? binding::Bind(language(), document.text(), {}, Cancellation())
                     : program_->search().snapshot().BindingsOf(
                           document,
                           binding::BodiesToSkip(language(), document.text(), *file_.outline,
                                                 program_->focus()),
                           program_->search().stop());
    if (!bound.ok()) program_->search().NoteFailure(bound.status());
    bindings_ = bound.ok() ? *std::move(bound) : std::make_shared<binding::Bindings>("");
  });
  return *bindings_;
}

std::string PackageOf(const Outlined& file) {
  const Document& document = *file.document;
  const std::string_view declared = file.outline->package.In(document.text());
  const binding::Dialect* dialect = binding::DialectOf(document.language());
  if (dialect == nullptr || !dialect->packages_are_folders) return std::string(declared);
  // A folder may hold a package's tests, and a program that generates it, as packages apart.
  return fmt::format("{}/{}", ParentOf(document.path()), declared);
}

UnitPtr Program::Open(const std::string& path) {
  if (UnitPtr known = units_.Find(StableHash(path))) return known;
  const StatusOr<Outlined> file = search_.Open(path);
  return file.ok() ? Adopt(*file) : nullptr;
}

UnitPtr Program::Adopt(const Outlined& file) {
  const Document& document = *file.document;
  if (binding::DialectOf(document.language()) == nullptr) return nullptr;
  const uint64_t key = StableHash(document.path());
  // The file may have been written since it was last read.
  UnitPtr unit = units_.Find(key);
  if (unit != nullptr && unit->file().document->key() == document.key()) return unit;
  unit = std::make_shared<Unit>(*this, file);
  units_.Insert(key, unit, document.text().size() * kBytesPerByte);
  return unit;
}

const std::vector<Definer>& Program::DefinersOf(std::string_view name, std::string_view folder) {
  const std::pair<std::string, std::string> key(name, folder);
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = definers_.find(key); known != definers_.end()) return known->second;
  }
  Gathered<Definer> gathered;
  search_.ForEachCandidate(name, Search::Interest::kDefinition, key.second,
                           [&](const Outlined& file) {
                             for (const Symbol& symbol : DefinitionsIn(file, name)) {
                               gathered.Add(DefinerOf(symbol));
                             }
                             for (const Symbol& symbol : ExtensionsIn(file, name))
                               gathered.Add(DefinerOf(symbol));
                           });
  std::vector<Definer> definers = gathered.Take();
  std::ranges::sort(definers, {}, [](const Definer& d) { return std::tie(d.path, d.offset); });
  const std::lock_guard lock(mutex_);
  return definers_.try_emplace(key, std::move(definers)).first->second;
}

const std::vector<std::string>& Program::GlobalImporters() {
  {
    const std::lock_guard lock(mutex_);
    if (global_importers_) return *global_importers_;
  }
  Gathered<std::string> gathered;
  search_.ForEachCandidate("global", Search::Interest::kMention, "", [&](const Outlined& file) {
    if (file.document->language() == Language::kCSharp &&
        std::ranges::any_of(file.outline->imports, &Import::reexported)) {
      gathered.Add(file.document->path());
    }
  });
  std::vector<std::string> paths = gathered.Take();
  std::ranges::sort(paths);
  const std::lock_guard lock(mutex_);
  if (!global_importers_) global_importers_ = std::move(paths);
  return *global_importers_;
}

const IncludedFiles& Program::IncludesOf(const std::string& path) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = includes_.find(path); known != includes_.end()) return known->second;
  }
  IncludedFiles included;
  if (const UnitPtr unit = Open(path)) {
    for (const Import& import : unit->file().outline->imports) {
      const Module& module = modules_.ModuleOf(unit->file(), import);
      std::ranges::copy(module.files, back_inserter(included.files));
      if (!module.found() && !module.external) {
        included.unsettled.emplace_back(import.source.In(unit->file().document->text()));
      }
    }
  }
  const std::lock_guard lock(mutex_);
  return includes_.try_emplace(path, std::move(included)).first->second;
}

}  // namespace tandem::resolve
