#include "index/rename/conflicts.h"

#include "index/lookup/definitions.h"
#include "index/query/occurrences.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

using binding::Declaration;
using resolve::Denotation;
using resolve::Place;
using resolve::Unit;

// The workspace as `before` shows it, with the renaming done.
std::unique_ptr<Snapshot> Imagine(Model& model, const Snapshot& before, const Renaming& renaming) {
  constexpr EditorId kNobody = 0;
  Viewpoint viewpoint{.editor = kNobody};
  for (const JudgedBuffer& open : before.buffers()) {
    if (before.BufferAt(open.buffer->document()->path()) == &open)
      viewpoint.buffers.push_back({kNobody, open.buffer});
  }
  // Being newer, these hide those.
  for (const auto& [path, edited] : renaming.files) {
    viewpoint.buffers.push_back(
        {kNobody, Buffer::Opened(std::make_shared<Document>(path, edited.Applied()), 0)});
  }
  return model.TakeSnapshot(viewpoint);
}

// Whether two definitions of one name, in different files, would share a scope.
bool ShareScope(const Symbol& a, const Symbol& b) {
  const Language language = a.document->language();
  if (!CanReferTo(language, b.document->language()) || a.QualifiedName() != b.QualifiedName() ||
      resolve::PackageOf(a) != resolve::PackageOf(b) ||
      resolve::NestingOf(a) == resolve::Nesting::kLocal) {
    return false;
  }
  const bool are_exported = a.definition().exported && b.definition().exported;
  switch (language) {
    case Language::kGo:
      return ParentOf(a.path()) == ParentOf(b.path());
    case Language::kC:
    case Language::kCpp:
      return are_exported && resolve::IsTag(a.definition()) == resolve::IsTag(b.definition());
    case Language::kJava:
    case Language::kCSharp:
    case Language::kPhp:
    case Language::kRuby:
      return resolve::NestingOf(a) != resolve::Nesting::kMember;
    case Language::kKotlin:
    case Language::kSwift:
      return are_exported;
    default:
      return false;
  }
}

class Checker {
 public:
  Checker(Search& search, const Renaming& renaming)
      : search_(search),
        renaming_(renaming),
        name_(renaming.new_name),
        modules_(search),
        program_(search, modules_, name_) {
    for (const auto& [path, edited] : renaming.files) {
      uint32_t growth = 0;  // Wraps round if the text shrinks.
      for (const Replacement& edit : edited.edits) {
        renamed_.emplace(path, edit.range.begin + growth + edit.name_at);
        growth += edit.text.size() - edit.range.size();
      }
    }
  }

  // In order of place.
  std::vector<std::string> Run() {
    std::vector<std::string> paths;
    paths.reserve(renaming_.files.size());
    for (const auto& [path, edited] : renaming_.files) paths.push_back(path);
    search_.ForEachOf(paths, name_, [&](const Outlined& file) { Visit(file); });
    if (!renaming_.is_local) {
      search_.ForEachCandidate(name_, Search::Interest::kMention, "", [&](const Outlined& file) {
        if (!renaming_.files.contains(file.document->path())) Visit(file);
      });
      CheckDefinitions();
    }
    std::vector<std::string> conflicts = conflicts_.Take();
    std::ranges::sort(conflicts);
    return conflicts;
  }

 private:
  bool IsRenamed(const Place& place) const { return renamed_.contains({place.path, place.offset}); }

  static std::string Where(const Document& document, uint32_t offset) {
    return fmt::format("{}:{}", EscapeControls(document.path()),
                       document.lines().LineOf(offset) + 1);
  }
  static std::string Where(const Unit& unit, uint32_t offset) {
    return Where(*unit.file().document, offset);
  }

  void CheckDefinitions() {
    std::vector<Symbol> all = FindDefinitions(search_, name_, "");
    const auto others = std::ranges::partition(all, [&](const Symbol& symbol) {
      return IsRenamed({symbol.path(), symbol.definition().name.begin});
    });
    for (const Symbol& ours : std::ranges::subrange(all.begin(), others.begin())) {
      for (const Symbol& other : others) {
        if (ours.path() == other.path() || !ShareScope(ours, other)) continue;
        conflicts_.Add(fmt::format("it is declared in the same scope, at {}",
                                   Where(*other.document, other.definition().name.begin)));
      }
    }
  }

  void Visit(const Outlined& file) {
    if (!CanReferTo(file.document->language(), renaming_.symbol.document->language())) return;
    resolve::Resolver resolver(program_);
    const Unit* unit = resolver.Adopt(file);
    if (unit == nullptr) return;
    for (const uint32_t offset :
         OccurrencesIn(search_, *file.document, name_).value_or(std::vector<uint32_t>())) {
      if (search_.OutOfTime()) return;
      const Declaration* declared = unit->bindings().DeclarationAt(offset);
      if (declared != nullptr && declared->name == name_) CheckDeclared(resolver, *unit, *declared);
      const bool is_import = declared != nullptr && declared->kind == Declaration::Kind::kImport;
      if (!is_import || IsRenamed({unit->path(), offset})) CheckUse(resolver, *unit, offset);
    }
  }

  void CheckDeclared(resolve::Resolver& resolver, const Unit& unit, const Declaration& declared) {
    const bool is_ours = IsRenamed({unit.path(), declared.offset});
    for (const Declaration* other : unit.bindings().Find(declared.scope, name_)) {
      if (is_ours && other->offset != binding::kNowhere && (other->spaces & declared.spaces) != 0 &&
          !IsRenamed({unit.path(), other->offset})) {
        return conflicts_.Add(
            fmt::format("it is declared in the same scope, at {}", Where(unit, other->offset)));
      }
    }
    const std::optional<resolve::Member> member =
        AsMember(resolver, {{unit.path(), declared.offset}, &unit, &declared});
    if (!member) return;
    for (const resolve::Value& type : member->lineage) {
      for (Denotation& other : resolver.OwnMembers(type, name_, declared.spaces)) {
        if (IsRenamed(other.place) == is_ours || other.place.offset == binding::kNowhere ||
            !resolver.Load(other)) {
          continue;
        }
        return conflicts_.Add(
            other.is_built_in()
                ? "it is the name of an inherited, built-in member"
                : fmt::format("it is a member of the same type, a base or an heir, at {}",
                              is_ours ? Where(*other.unit, other.place.offset)
                                      : Where(unit, declared.offset)));
      }
    }
  }

  void CheckUse(resolve::Resolver& resolver, const Unit& unit, uint32_t offset) {
    const binding::Bindings& bindings = unit.bindings();
    const binding::ExprId use = bindings.UseAt(offset).value_or(binding::kUnknown);
    if (use == binding::kUnknown || bindings.exprs[use].role != binding::Role::kPlain) return;
    resolve::Meaning meaning = resolver.MeaningOf(unit, use);
    const auto is_renamed = [&](const Denotation& found) { return IsRenamed(found.place); };
    if (!IsRenamed({unit.path(), offset})) {
      // An alias may have had the new name all along.
      const auto is_alias = [&](const Denotation& found) {
        return found.is_import() && found.place.offset != binding::kNowhere && !is_renamed(found);
      };
      if (std::ranges::any_of(meaning.found, is_renamed) &&
          std::ranges::none_of(meaning.found, is_alias)) {
        conflicts_.Add(
            fmt::format("it would hide what that name means at {}", Where(unit, offset)));
      }
      return;
    }
    for (Denotation& found : meaning.found) {
      if (is_renamed(found) || found.is_built_in() || found.place.offset == binding::kNowhere)
        continue;
      resolver.Load(found);
      if (found.unit == nullptr ||
          (found.declaration != nullptr && found.declaration->name != name_))
        continue;
      return conflicts_.Add(fmt::format("its use at {} would mean what is declared at {}",
                                        Where(unit, offset),
                                        Where(*found.unit, found.place.offset)));
    }
  }

  Search& search_;
  const Renaming& renaming_;
  const std::string& name_;
  ModuleFinder modules_;
  resolve::Program program_;
  // Where the new name stands in the new texts.
  std::set<std::pair<std::string_view, uint32_t>> renamed_;
  Gathered<std::string> conflicts_;
};

}  // namespace

Status CheckConflicts(Model& model, const Search& search, const Renaming& renaming) {
  const std::unique_ptr<Snapshot> snapshot = Imagine(model, search.snapshot(), renaming);
  Search after(*snapshot, search.stop(), std::nullopt);
  const std::vector<std::string> conflicts = Checker(after, renaming).Run();
  if (!conflicts.empty()) {
    return Error(ErrorCode::kConflict, "{} cannot be renamed to {}: {}; pass another newName",
                 renaming.symbol.name(), renaming.new_name, conflicts.front());
  }
  if (!after.ran_out_of_time()) return OkStatus();
  return Error(ErrorCode::kTimeout,
               "time ran out while looking for collisions, so nothing was changed; ask again, or "
               "use the command line, which has no deadline");
}

}  // namespace tandem::rename
