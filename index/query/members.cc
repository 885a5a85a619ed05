#include "index/query/members.h"

#include <set>

#include "index/lookup/listing.h"
#include "index/lookup/symbol.h"

namespace tandem {
namespace {

using resolve::Unit;
using resolve::Value;

constexpr size_t kMostFiles = 64;

// The last part of `a.b.c`, `a::b` or `folder/package`.
std::string_view LastPart(std::string_view name) {
  return name.substr(name.find_last_of(".:/\\") + 1);
}

// Gathers more names than are members.
class NameGatherer {
 public:
  NameGatherer(resolve::Program& program, resolve::Resolver& resolver)
      : program_(program), resolver_(resolver) {}

  void Add(const Value& receiver) {
    switch (receiver.kind) {
      case Value::Kind::kInstance:
        for (const Value& type : resolver_.Lineage(receiver)) AddType(type);
        return;
      case Value::Kind::kModule:
        for (const std::string& path : receiver.module->files) AddModule(resolver_.Open(path));
        return;
      case Value::Kind::kScope:
        AddScope(*receiver.unit, receiver.unit->bindings().scopes[receiver.index].exports);
        return AddScope(*receiver.unit, receiver.index);
      case Value::Kind::kNamespace:
      case Value::Kind::kGuess:
        return AddNamespace(receiver);
      default:
        return;
    }
  }

  // They last as long as the resolver, which keeps views of what it is asked.
  const std::set<std::string_view>& names() const { return names_; }

 private:
  void AddScope(const Unit& unit, binding::ScopeId scope) {
    for (const binding::Declaration& declaration : unit.bindings().declarations) {
      if (declaration.scope == scope) names_.emplace(declaration.name);
    }
  }

  void AddModule(const Unit* unit) {
    if (unit == nullptr) return;
    AddScope(*unit, binding::kFileScope);
    AddScope(*unit, unit->bindings().scopes[binding::kFileScope].exports);
  }

  // What the files define directly in something called `container`.
  void AddDefinitions(const std::vector<std::string>& paths, std::string_view container) {
    for (size_t i = 0; i < std::min(paths.size(), kMostFiles); ++i) {
      const Unit* unit = resolver_.Open(paths[i]);
      if (unit == nullptr) continue;
      const Outlined& file = unit->file();
      const std::string& text = file.document->text();
      for (const Definition& definition : file.outline->definitions) {
        if (LastPart(ContainerOf(*file.outline, definition, text)) == container)
          names_.emplace(definition.name.In(text));
      }
    }
  }

  std::vector<std::string> FilesDefining(std::string_view name) {
    std::vector<std::string> paths;
    for (const resolve::Definer& definer : program_.DefinersOf(name, "")) {
      if (paths.empty() || paths.back() != definer.path) paths.push_back(definer.path);
    }
    return paths;
  }

  std::vector<std::string> FilesIn(std::string_view folder) {
    std::vector<std::string> paths = SourcesIn(program_.search().snapshot(), std::string(folder));
    std::erase_if(paths, [&](const std::string& path) { return ParentOf(path) != folder; });
    return paths;
  }

  void AddType(const Value& type) {
    if (!type.Is(Value::Kind::kInstance)) return;
    const Unit& unit = *type.unit;
    AddScope(unit, type.index);
    for (const binding::ScopeId extension : unit.bindings().extensions) AddScope(unit, extension);
    const std::string_view name = unit.bindings().scopes[type.index].name;
    if (name.empty() || unit.is_prelude()) return;
    const bool in_folder = unit.dialect().extensions == binding::Extensions::kInFolder;
    AddDefinitions(in_folder ? FilesIn(ParentOf(unit.path())) : FilesDefining(name), name);
  }

  void AddNamespace(const Value& space) {
    if (space.unit != nullptr && space.unit->dialect().packages_are_folders)
      return AddDefinitions(FilesIn(ParentOf(space.name)), "");
    const std::string_view name = LastPart(space.name);
    if (!name.empty()) AddDefinitions(FilesDefining(name), name);
  }

  resolve::Program& program_;
  resolve::Resolver& resolver_;
  std::set<std::string_view> names_;
};

}  // namespace

std::vector<NamedMember> ListMembers(resolve::Program& program, resolve::Resolver& resolver,
                                     const resolve::Values& receivers,
                                     const std::function<bool(std::string_view)>& wanted,
                                     const Cancellation& stop) {
  NameGatherer gatherer(program, resolver);
  for (const Value& receiver : resolve::Bounded(receivers)) gatherer.Add(receiver);
  std::vector<NamedMember> members;
  for (const std::string_view name : gatherer.names()) {
    if (!wanted(name) || stop.ShouldStop()) continue;
    const resolve::Meaning meaning = resolver.MembersOf(receivers, name, binding::space::kAny);
    if (meaning.found.empty()) continue;
    const auto real = std::ranges::find_if_not(meaning.found, &resolve::Denotation::is_import);
    members.push_back({name, real == meaning.found.end() ? meaning.found.front() : *real});
  }
  return members;
}

}  // namespace tandem
