#include "index/rename/renaming.h"

#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/query/target.h"
#include "index/query/uses.h"
#include "index/rename/companions.h"
#include "index/rename/forms.h"
#include "index/rename/names.h"
#include "index/resolve/labels.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

using binding::Declaration;
using resolve::Denotation;
using resolve::Unit;

// How often uses are sought again because those found have brought in more declarations.
constexpr int kMostRounds = 8;

bool IsConcreteType(const Symbol& symbol) {
  const SymbolKind kind = symbol.definition().kind;
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct || kind == SymbolKind::kUnion ||
         kind == SymbolKind::kEnum;
}

bool NamesConstructorsAfterTypes(Language language) {
  return language == Language::kCpp || language == Language::kJava || language == Language::kCSharp;
}

class Planner {
 public:
  Planner(Search& search, const Symbol& symbol, const std::string& new_name)
      : search_(search),
        modules_(search),
        family_(search, modules_, symbol),
        name_(family_.name()),
        program_(search, modules_, name_),
        renaming_{.symbol = symbol, .new_name = new_name} {}

  StatusOr<Renaming> Run() && {
    const Companions labels = LabelsOf(search_, modules_, renaming_.symbol, family_);
    for (int round = 1;; ++round) {
      const size_t known = family_.Symbols().size();
      RETURN_IF_ERROR(RenameUses());
      if (family_.Symbols().size() == known) break;
      if (round == kMostRounds) {
        return Error(ErrorCode::kLimitExceeded,
                     "ever more declarations turn out to share the name {}; nothing was changed",
                     name_);
      }
    }
    RETURN_IF_ERROR(family_.CheckBases(renaming_.warnings));
    RenameLabels(labels);
    Include(VariablesBehind(search_, renaming_));
    Include(ConstructorsOf(search_, renaming_));
    Include(StringsOf(search_, modules_, family_, renaming_));
    Include({.possible = family_.Lookalikes()});
    RETURN_IF_ERROR(CheckVisibility());

    std::vector<Site>& left = renaming_.unresolved;
    std::erase_if(left, [&](const Site& site) {
      return renaming_.Touches(site.file.document->path(), site.range);
    });
    SortSites(left);
    renaming_.is_local = family_.is_local();
    return std::move(renaming_);
  }

 private:
  // What looks at the names of one file.
  struct Reader {
    Reader(resolve::Program& program, const Outlined& of)
        : file(of),
          resolver(program),
          unit(resolver.Adopt(file)),
          forms(*file.document, program.search().stop()) {}

    const Outlined& file;
    resolve::Resolver resolver;
    const Unit* unit;
    Forms forms;
  };

  void Replace(const Outlined& file, Replacement edit) {
    FileEdits& edited = renaming_.files[file.document->path()];
    edited.file = file;
    if (renaming_.Touches(file.document->path(), edit.range)) return;
    const auto place = std::ranges::lower_bound(edited.edits, edit.range, {}, &Replacement::range);
    edited.edits.insert(place, std::move(edit));
  }

  void Include(const Companions& more) {
    for (const Site& site : more.proven) Replace(site.file, {site.range, renaming_.new_name});
    std::ranges::copy(more.possible, std::back_inserter(renaming_.unresolved));
  }

  void RenameLabels(const Companions& labels) {
    for (const auto& [file, range] : labels.proven) {
      if (!Forms(*file.document, search_.stop()).IsLoneKey(range)) continue;
      Replace(file, {{range.begin, range.end + 1}, renaming_.new_name + ": " + name_});
    }
    Include(labels);
  }

  Status RenameUses() {
    renaming_.files.clear();
    renaming_.unresolved.clear();
    std::map<std::string, std::vector<Site>> proven;
    for (const Symbol& symbol : family_.Symbols())
      proven[symbol.path()].push_back({symbol, symbol.definition().name});
    const Uses uses = FindUses(search_, modules_,
                               {.written = name_,
                                .candidates = family_.candidates(),
                                .filter = {.references = true, .imports = true}},
                               0, SIZE_MAX);
    for (const Use& use : uses.page) {
      if (use.proven) {
        proven[use.file.document->path()].push_back({use.file, use.range});
      } else if (use.range.In(use.file.document->text()) == name_) {
        renaming_.unresolved.push_back({use.file, use.range});
      }
    }
    for (const auto& [path, sites] : proven) {
      Reader reader(program_, sites.front().file);
      for (const Site& site : sites) {
        if (site.file.document->key() != reader.file.document->key())
          return Error(ErrorCode::kConflict, "{} changed meanwhile; try again",
                       EscapeControls(path));
        if (!search_.OutOfTime()) RETURN_IF_ERROR(RenameAt(reader, site.range));
      }
    }
    return OkStatus();
  }

  // `{ f }` and `{ f: f }` give JavaScript's function a key, which keeps its name.
  bool IsKeptKey(const Denotation& found) {
    if (!found.is_import() || found.declaration->name != name_ || family_.Has(found.place) ||
        !IsScript(found.unit->language()) ||
        found.unit->bindings().scopes[found.declaration->scope].kind !=
            binding::Scope::Kind::kType) {
      return false;
    }
    const auto [entry, is_new] =
        kept_keys_.try_emplace({std::string(found.place.path), found.place.offset});
    if (is_new) {
      const auto end = static_cast<uint32_t>(found.place.offset + name_.size());
      entry->second = !Forms(*found.unit->file().document, search_.stop())
                           .IsExportKey({found.place.offset, end});
    }
    return entry->second;
  }

  // `Cat(name=...)` names the parameter of `__init__`, if there is one, rather than the field.
  bool LabelsAParameter(Reader& reader, uint32_t offset) const {
    const binding::Bindings& bindings = reader.unit->bindings();
    const binding::Expr& use = bindings.exprs[bindings.UseAt(offset).value_or(binding::kUnknown)];
    if (use.role != binding::Role::kKeyword || reader.unit->language() != Language::kPython)
      return false;
    const resolve::Meaning constructors =
        reader.resolver.MembersOf(reader.resolver.Evaluate(*reader.unit, use.operand),
                                  binding::kConstructor, binding::space::kAny);
    return std::ranges::any_of(constructors.found, [&](const Denotation& found) {
      const binding::Function* function = resolve::FunctionOf(found);
      return function != nullptr &&
             std::ranges::count(function->parameters, name_, &binding::Function::Parameter::name);
    });
  }

  // Spells out `{ x }`, so that of the field and the variable only one changes.
  Replacement Expanded(Reader& reader, ByteRange range, const Shorthand& shorthand) const {
    const std::string& new_name = renaming_.new_name;
    const binding::Bindings& bindings = reader.unit->bindings();
    const Declaration* declared = bindings.DeclarationAt(range.begin);
    const bool in_literal =
        declared != nullptr && bindings.scopes[declared->scope].kind == binding::Scope::Kind::kType;
    const bool is_variable = declared != nullptr && !in_literal
                                 ? family_.Has({reader.unit->path(), range.begin})
                                 : !family_.is_member();
    const bool imports = declared != nullptr && declared->kind == Declaration::Kind::kImport &&
                         (!in_literal || (shorthand.exports && is_variable));
    if (imports) return {range, new_name};
    const std::string modifiers(
        ByteRange{shorthand.begin, range.begin}.In(reader.file.document->text()));
    range.begin = shorthand.begin;
    if (!is_variable) return {range, fmt::format("{}: {}{}", new_name, modifiers, name_)};
    const std::string start = fmt::format("{}: {}", name_, modifiers);
    return {range, start + new_name, static_cast<uint32_t>(start.size())};
  }

  Status RenameAt(Reader& reader, ByteRange range) {
    const std::string& new_name = renaming_.new_name;
    const std::string& path = reader.file.document->path();
    const bool has_the_name = range.In(reader.file.document->text()) == name_;
    if (reader.unit == nullptr) {
      if (has_the_name) Replace(reader.file, {range, new_name});
      return OkStatus();
    }
    resolve::Meaning meaning =
        MeaningAt(reader.resolver, *reader.unit, range.begin).value_or(resolve::Meaning());
    if (!has_the_name) {
      // An alias stays, but what the language derives from the name, as `getSize`, cannot.
      const bool is_alias = std::ranges::any_of(meaning.found, &Denotation::is_import) ||
                            reader.unit->bindings().DeclarationAt(range.begin) != nullptr;
      if (!is_alias) renaming_.unresolved.push_back({reader.file, range});
      return OkStatus();
    }
    const std::optional<Shorthand> shorthand = reader.forms.ShorthandAt(range);
    const auto is_kept = [&](const Denotation& found) { return IsKeptKey(found); };
    if (std::ranges::any_of(meaning.found, is_kept) || LabelsAParameter(reader, range.begin))
      return OkStatus();
    if (shorthand) {
      Replace(reader.file, Expanded(reader, range, *shorthand));
      return OkStatus();
    }
    if (reader.forms.IsLoneKey(range)) {
      Replace(reader.file, {{range.begin, range.end + 1},
                            name_ + ": " + new_name,
                            static_cast<uint32_t>(name_.size() + 2)});
      return OkStatus();
    }
    if (IsLower(new_name.front()) && reader.forms.IsTag(range)) {
      return Error(ErrorCode::kInvalidInput,
                   "{} is a JSX component in {}, so its name must start with a capital", name_,
                   EscapeControls(path));
    }
    const Declaration* declared = reader.unit->bindings().DeclarationAt(range.begin);
    const Denotation own{{path, range.begin}, reader.unit, declared};
    if (IsKeptKey(own)) return OkStatus();
    Replace(reader.file, {range, new_name});

    // Whatever else this one name declares or denotes cannot keep the old one.
    meaning.found.push_back(own);
    for (Denotation& found : meaning.found) {
      if (family_.Has(found.place) || found.is_built_in() || found.doubtful ||
          !reader.resolver.Load(found) || found.is_import() || found.declaration->name != name_) {
        continue;
      }
      family_.Add(found.place);
    }
    return OkStatus();
  }

  // In Go, a name's first letter decides who may use it.
  Status CheckVisibility() const {
    const Symbol& symbol = renaming_.symbol;
    const char first = renaming_.new_name.front();
    if (symbol.document->language() != Language::kGo || !(IsLower(first) || first == '_'))
      return OkStatus();
    for (const auto& [path, edited] : renaming_.files) {
      if (ParentOf(path) == ParentOf(symbol.path()) &&
          edited.file.outline->package.In(edited.file.document->text()) ==
              symbol.outline->package.In(symbol.document->text())) {
        continue;
      }
      return Error(ErrorCode::kConflict,
                   "{} uses {} from another package, so its name must start with a capital",
                   EscapeControls(path), name_);
    }
    return OkStatus();
  }

  Search& search_;
  ModuleFinder modules_;
  Family family_;
  const std::string& name_;
  resolve::Program program_;
  Renaming renaming_;
  std::map<std::pair<std::string, uint32_t>, bool> kept_keys_;
};

}  // namespace

std::string FileEdits::Applied() const {
  const std::string& before = file.document->text();
  std::string after;
  uint32_t done = 0;
  for (const Replacement& edit : edits) {
    after.append(before, done, edit.range.begin - done).append(edit.text);
    done = edit.range.end;
  }
  return after.append(before, done);
}

bool Renaming::Touches(const std::string& path, ByteRange place) const {
  const auto edited = files.find(path);
  if (edited == files.end()) return false;
  const std::vector<Replacement>& edits = edited->second.edits;
  const auto next = std::ranges::upper_bound(
      edits, place.begin, {}, [](const Replacement& edit) { return edit.range.end; });
  return next != edits.end() && next->range.begin < place.end;
}

Symbol RenamedFor(Search& search, const Symbol& symbol) {
  if (!NamesConstructorsAfterTypes(symbol.document->language()) || IsConcreteType(symbol) ||
      symbol.definition().parameters.empty()) {
    return symbol;
  }
  const std::string_view name = symbol.name().substr(symbol.name().starts_with('~') ? 1 : 0);
  if (symbol.definition().owner.empty()) {
    if (symbol.definition().parent == Definition::kNoParent) return symbol;
    const Symbol around{symbol, static_cast<size_t>(symbol.definition().parent)};
    return IsConcreteType(around) && around.name() == name ? around : symbol;
  }
  const std::string container =
      ContainerOf(*symbol.outline, symbol.definition(), symbol.document->text());
  if (QualifiedName(container).name != name) return symbol;
  for (const Symbol& type : FindDefinitions(search, container, "")) {
    if (IsConcreteType(type) && !type.definition().declaration_only) return type;
  }
  return symbol;
}

std::optional<Symbol> VariableInShorthand(Search& search, const std::string& path, Range place) {
  const StatusOr<Outlined> file = search.Open(path);
  if (!file.ok()) return std::nullopt;
  const Document& document = *file->document;
  const uint32_t line = document.lines().LineStart(place.start.line);
  const ByteRange name{line + place.start.utf8, line + place.end.utf8};
  if (!Forms(document, search.stop()).ShorthandAt(name)) return std::nullopt;
  ModuleFinder modules(search);
  resolve::Program program(search, modules, std::string(name.In(document.text())));
  const resolve::UnitPtr unit = program.Adopt(*file);
  const Declaration* declared = unit ? unit->bindings().DeclarationAt(name.begin) : nullptr;
  if (declared == nullptr || declared->kind != Declaration::Kind::kVariable ||
      unit->bindings().scopes[declared->scope].kind == binding::Scope::Kind::kType) {
    return std::nullopt;
  }
  return UnlistedSymbol(*unit, declared);
}

StatusOr<Renaming> PlanRenaming(Search& search, const Symbol& symbol, const std::string& new_name) {
  const std::string_view extent = symbol.definition().extent.In(symbol.document->text());
  if (symbol.document->language() == Language::kRust &&
      symbol.definition().kind == SymbolKind::kNamespace && extent.ends_with(';')) {
    return Error(ErrorCode::kInvalidInput,
                 "the module {} is named after its file; use apply_diff, with moveTo",
                 symbol.name());
  }
  return Planner(search, symbol, new_name).Run();
}

}  // namespace tandem::rename
