#include "index/map/entry_points.h"

#include <algorithm>
#include <tuple>

#include "index/files/path_patterns.h"
#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/map/manifests.h"
#include "index/roles/standing.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Strongest first.
enum class Evidence { kManifest, kMainAndName, kName, kMain, kDeepMain };

size_t DepthOf(std::string_view path) { return std::count(path.begin(), path.end(), '/'); }

bool HasProgramName(std::string_view path) {
  return IsOneOf(ToLower(StemOf(path)), {"main", "__main__", "cli", "server", "app", "manage",
                                         "mcp-server", "program", "application"}) ||
         NameOfFile(ParentOf(ParentOf(path))) == "cmd" || NameOfFile(ParentOf(path)) == "bin";
}

// What a build runs on its host, or what is kept beside the product.
bool IsAccessory(std::string_view below) {
  const std::string_view stem = StemOf(below);
  return IsOneOf(StepTowards("", below), {"util", "utils", "contrib"}) ||
         below.find("/tools/") != below.npos || stem.starts_with("gen_") ||
         stem.starts_with("gen-");
}

// `below` is the path from the scope. Deep down, such names are only ordinary modules.
bool IsFrontDoor(std::string_view below, Language language) {
  const std::string_view stem = StemOf(below);
  const std::string_view folder = NameOfFile(ParentOf(below));
  const size_t depth = DepthOf(below);
  const bool tops_package = depth == 0 || folder == "src";
  const bool is_program = depth <= 2 && (folder == "bin" || folder == "exe");
  switch (language) {
    case Language::kPython:
      return stem == "__main__" || (depth <= 1 && HasProgramName(below)) ||
             (stem == "__init__" && (depth == 0 || ParentOf(ParentOf(below)) == "src"));
    case Language::kRust:
      return stem == "lib" && tops_package;
    case Language::kTypeScript:
    case Language::kTsx:
    case Language::kJavaScript:
      return ((stem == "index" || HasProgramName(below)) && (tops_package || depth <= 1)) ||
             folder == "bin";
    case Language::kC:
    case Language::kCpp:
      return (stem == "main" && depth <= 1 && !below.ends_with(".h")) ||
             (ParentOf(below) == "include" && below.find(".h") != below.npos);
    case Language::kCSharp:
      return stem == "Program";
    case Language::kSwift:
      return stem == "main";
    case Language::kRuby:
      return is_program || below == "config.ru" || ParentOf(below) == "lib";
    case Language::kPhp:
      return is_program || below == "artisan" || (stem == "index" && depth <= 1);
    case Language::kLua:
      return is_program || (stem == "main" && tops_package) || ParentOf(below) == "plugin" ||
             (stem == "init" && (depth == 0 || ParentOf(ParentOf(below)) == "lua"));
    case Language::kBash:
      return is_program || (stem == "main" && tops_package);
    default:
      return false;
  }
}

// Whether the innermost #if around `offset` builds a module's own test.
bool IsUnderTestSwitch(std::string_view text, uint32_t offset) {
  const size_t start = text.rfind("\n#if", offset);
  if (start == text.npos || text.find("\n#endif", start) < offset) return false;
  const std::string_view line = text.substr(start, text.find('\n', start + 1) - start);
  return !line.starts_with("\n#ifndef") &&
         (line.find("TEST") != line.npos || line.ends_with("_MAIN"));
}

bool DefinesMain(const Outlined& file, std::string_view name) {
  const Language language = file.document->language();
  const bool may_be_method =
      language == Language::kJava || language == Language::kCSharp || language == Language::kKotlin;
  const std::string& text = file.document->text();
  // Go marks its one-off generators, which belong to no program, with a build tag.
  if (language == Language::kGo && (file.outline->package.In(text) != "main" ||
                                    text.find("//go:build ignore") < file.outline->package.begin)) {
    return false;
  }
  if ((name == "Main") != (language == Language::kCSharp)) return false;
  return std::ranges::any_of(DefinitionsIn(file, name), [&](const Symbol& symbol) {
    const Definition& main = symbol.definition();
    const bool is_free = main.kind == SymbolKind::kFunction && main.owner.empty() &&
                         main.parent == Definition::kNoParent;
    const std::string modifiers = ToLower(ByteRange{main.extent.begin, main.name.begin}.In(text));
    return !main.declaration_only && !IsUnderTestSwitch(text, main.name.begin) &&
           (is_free || (may_be_method && modifiers.find("static") != std::string::npos));
  });
}

// How a language without a main function marks a program.
struct Mark {
  Language language;
  std::string_view word;
  std::string_view text;
};
constexpr Mark kMarks[] = {{Language::kPython, "__main__", "\nif __name__"},
                           {Language::kRuby, "__FILE__ == $", "\nif __FILE__"},
                           {Language::kSwift, "@main", "\n@main"}};

size_t SizeOfProductIn(const Census& census, std::string_view folder) {
  const std::string prefix = folder.empty() ? "" : std::string(folder) + '/';
  size_t symbols = 0;
  for (auto file = std::ranges::lower_bound(census.files, prefix, {}, &CountedFile::path);
       file != census.files.end() && file->path.starts_with(prefix); ++file) {
    if (StandingOf(folder, file->path) == Standing::kProduct) symbols += BulkOf(*file);
  }
  return symbols;
}

struct Candidate : EntryPoint {
  Standing standing;
  Evidence evidence;
  // The size of what it is the way into.
  size_t symbols;

  auto Order() const {
    return std::tuple(standing, evidence, SIZE_MAX - symbols, !reason.starts_with("command"),
                      DepthOf(path), std::string_view(path), std::string_view(reason));
  }
};

std::vector<EntryPoint> Discover(Search& search, ModuleFinder& modules, const Census& census,
                                 const std::string& scope, size_t most) {
  Gathered<Candidate> gathered;
  const auto add = [&](const std::string& path, std::string reason, Evidence evidence,
                       size_t symbols) {
    const Standing standing = StandingOf(scope, path);
    if (standing > Standing::kTooling || !IsWithin(path, scope)) return;
    gathered.Add({{path, std::move(reason)}, standing, evidence, symbols});
  };
  const auto add_program = [&](const Outlined& file) {
    const std::string& path = file.document->path();
    // C has no packages to nest its programs in, so a deep one is a helper of some part.
    const bool is_deep =
        IsCFamily(file.document->language()) && DepthOf(RelativeTo(scope, path)) > 2;
    if (is_deep) {
      add(path, "main", Evidence::kDeepMain,
          HasProgramName(path) ? SizeOfProductIn(census, ParentOf(path))
                               : file.outline->definitions.size());
    } else if (HasProgramName(path)) {
      add(path, "main", Evidence::kMainAndName, SizeOfProductIn(census, ParentOf(path)));
    } else {
      add(path, "main", Evidence::kMain, file.outline->definitions.size());
    }
  };

  ProjectFiles files(search);
  bool declares_python = false;
  for (const CountedFile& file : census.files) {
    if (IsFrontDoor(RelativeTo(scope, file.path), file.language)) {
      // Of several main.c, as a kernel has, the one that does most.
      add(file.path, "", Evidence::kName, IsCFamily(file.language) ? BulkOf(file) : 0);
    }
    if (!IsManifest(file.path) ||
        StandingOf(scope, JoinPath(ParentOf(file.path), "x")) > Standing::kTooling ||
        search.OutOfTime()) {
      continue;
    }
    const std::vector<Declared> declared = DeclaredIn(file.path, files, modules);
    if (declared.empty()) continue;
    const size_t size = SizeOfProductIn(census, ParentOf(file.path));
    const auto library = std::ranges::find(declared, false, &Declared::is_program);
    declares_python |= declared[0].path.ends_with(".py");
    for (const Declared& each : declared) {
      if (!each.is_program && each.name.empty() && ParentOf(file.path) != scope) continue;
      // A command that is not named after its package is seldom what that is for.
      const bool is_extra = ParentOf(file.path) != scope && library != declared.end() &&
                            library->name.find(each.name) == std::string::npos;
      const std::string reason = (each.is_program ? "command " : "library ") + each.name;
      add(each.path, std::string(Trim(reason)), Evidence::kManifest, is_extra ? 0 : size);
    }
  }
  // While the index is far behind, these would parse much of the workspace.
  if (!search.lacks_outlines()) {
    for (const std::string_view name : {"main", "Main"}) {
      search.ForEachCandidate(name, Search::Interest::kDefinition, scope,
                              [&](const Outlined& file) {
                                if (DefinesMain(file, name)) add_program(file);
                              });
    }
    for (const Mark& mark : kMarks) {
      if (!census.languages.contains(std::string(NameOf(mark.language)))) continue;
      search.ForEachCandidate(mark.word, Search::Interest::kMention, scope,
                              [&](const Outlined& file) {
                                if (file.document->language() == mark.language &&
                                    file.document->text().find(mark.text) != std::string::npos) {
                                  add_program(file);
                                }
                              });
    }
  }

  std::vector<Candidate> ranked = gathered.Take();
  std::ranges::sort(ranked, {}, &Candidate::Order);
  std::vector<EntryPoint> chosen;
  for (const Candidate& candidate : ranked) {
    // Beside what a manifest declares, a module that can be run is mostly its own demonstration.
    const bool is_aside = candidate.evidence >= Evidence::kMain &&
                          ((declares_python && candidate.path.ends_with(".py")) ||
                           (!chosen.empty() && IsAccessory(RelativeTo(scope, candidate.path))));
    const bool is_repeat = candidate.evidence == Evidence::kManifest && candidate.symbols == 0 &&
                           std::ranges::count(chosen, candidate.reason, &EntryPoint::reason) > 0;
    if (chosen.size() == most || candidate.standing != ranked[0].standing) break;
    if (!is_aside && !is_repeat &&
        std::ranges::count(chosen, candidate.path, &EntryPoint::path) == 0) {
      chosen.push_back(candidate);
    }
  }
  return chosen;
}

}  // namespace

std::vector<EntryPoint> RankEntryPoints(Search& search, ModuleFinder& modules, const Census& census,
                                        const std::string& scope,
                                        std::span<const std::string> declared, size_t most) {
  std::vector<EntryPoint> entries;
  const PathPatterns patterns(declared);
  for (const CountedFile& file : census.files) {
    if (patterns.empty() || entries.size() == most) break;
    if (IsCode(file.language) && patterns.Match(file.path))
      entries.push_back({file.path, "declared"});
  }
  for (EntryPoint& found : Discover(search, modules, census, scope, most)) {
    if (entries.size() < most && !patterns.Judge(found.path)) entries.push_back(std::move(found));
  }
  return entries;
}

}  // namespace tandem
