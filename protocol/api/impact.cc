#include "protocol/api/impact.h"

#include <nlohmann/json.hpp>

#include "protocol/api/read.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

using Result = Impact::Result;

// References are what most callers came for.
constexpr size_t kReferencesPerTurn = 3;
// Most files that import a symbol's file want something else from it.
constexpr size_t kImportersOfSymbol = 8;

std::string PlaceOf(const std::string& path, uint32_t line) {
  return fmt::format("{}:{}", ShownPath(path), line + 1);
}

size_t ItemCount(const Result& result) {
  return result.subjects.items.size() + result.references.items.size() +
         result.importers.items.size() + result.relatives.items.size() + result.tests.items.size() +
         result.imports.items.size();
}

std::string HeadingOf(const Impact::Reference& reference) {
  if (reference.of_removed) return "Still naming what was removed:\n";
  if (reference.depth == 1) {
    return reference.certain ? "Uses (confidence high):\n" : "Possible uses (confidence low):\n";
  }
  return fmt::format("At depth {}{}:\n", reference.depth,
                     reference.certain ? "" : " (confidence low)");
}

auto KeyOf(const Impact::Reference& use) {
  return std::tie(use.path, use.enclosing, use.symbol, use.via, use.depth, use.certain);
}

std::string ReferencesText(const Result& result) {
  if (result.references.total == 0)
    return result.subjects.total == 0
               ? ""
               : "No uses in code. grep would find any in strings and templates.\n";
  std::string text;
  std::string heading;
  const std::vector<Impact::Reference>& uses = result.references.items;
  for (size_t i = 0; i < uses.size();) {
    const Impact::Reference& use = uses[i];
    if (std::string next = HeadingOf(use); next != heading) text += heading = std::move(next);
    const bool shows_line = use.depth == 1 && !use.context.empty();
    // Uses that would read alike share a row.
    text += PlaceOf(use.path, use.position.line);
    for (++i; i < uses.size() && KeyOf(uses[i]) == KeyOf(use); ++i) {
      const uint32_t line = uses[i].position.line;
      if (line == uses[i - 1].position.line) continue;
      if (shows_line) break;
      text += fmt::format(",{}", line + 1);
    }
    const bool names_symbol = use.depth > 1 || (!shows_line && !result.about.empty());
    text += fmt::format("{}{}{}{}\n", use.enclosing.empty() ? "" : " in " + use.enclosing,
                        names_symbol ? " uses " + use.symbol : "",
                        use.via.empty() ? "" : ", via " + use.via,
                        shows_line ? ": " + use.context : "");
  }
  return text;
}

std::string SubjectsText(const Result& result) {
  if (result.about.empty() && !result.subjects.items.empty()) {
    const SymbolInfo& symbol = result.subjects.items.front().symbol;
    return fmt::format("{} {} {}\n", PlaceOf(symbol.file, symbol.name_range.start.line),
                       NameOf(symbol.kind), symbol.QualifiedName());
  }
  std::vector<std::string> names;
  names.reserve(result.subjects.items.size());
  for (const auto& [symbol, removed] : result.subjects.items) {
    names.push_back(symbol.QualifiedName() + (removed ? " (removed)" : ""));
  }
  return fmt::format("{}{}{}\n", result.about, names.empty() ? "" : ": ", Join(names, ", "));
}

}  // namespace

void Impact::Params::Declare(Fields& fields) {
  target.Declare(fields);
  fields
      .Add("path", path,
           "A file or folder; with symbol, where that is; with changed, where to look")
      .Path()
      .Positional();
  fields.Add("changed", changed, "Start from what differs from git, unsaved text included");
  fields.Add("base", base, "With changed, the revision to compare with; HEAD by default");
  fields.Add("depth", depth, "Levels of callers").AtLeast(1);
  fields.Add("limit", limit, "Most items in each list").AtLeast(1).Unlisted();
  fields.Add("lines", lines, "With a file: only the symbols on these lines, as in 10:40")
      .Unlisted();
  fields.Add("includeImports", include_imports, "Also list what its files import").Unlisted();
}

Status Impact::Params::Check() const {
  if (target.given() ? changed : !changed && path.empty()) {
    return Error(ErrorCode::kInvalidInput, "pass one of symbol, symbolId, path and changed");
  }
  if (target.line && !target.given()) {
    return Error(ErrorCode::kInvalidInput, "line needs a symbol, or a column, to go with it");
  }
  if (!lines.empty() && (target.given() || changed)) {
    return Error(ErrorCode::kInvalidInput, "lines goes with path alone");
  }
  RETURN_IF_ERROR(Read::Params{.lines = lines}.ParseLines().status());
  if (!base.empty() && !changed)
    return Error(ErrorCode::kInvalidInput, "base goes with changed: true");
  if (depth > kDeepest) return Error(ErrorCode::kLimitExceeded, "depth is at most {}", kDeepest);
  return target.Check(path);
}

std::string Impact::Result::ToText() const {
  std::string text = SubjectsText(*this) + ReferencesText(*this);
  if (!relatives.items.empty()) text += "Related:\n";
  for (const Relative& relative : relatives.items) {
    std::string relationship(relative.relationship);
    std::ranges::replace(relationship, '_', ' ');
    text += fmt::format("{} {} {}{} {}{}\n", PlaceOf(relative.path, relative.line), relative.symbol,
                        relationship.ends_with(" by") ? "is " : "", relationship, relative.subject,
                        relative.certain ? "" : " (confidence low)");
  }
  std::vector<std::string> paths;
  paths.reserve(importers.items.size());
  for (const Importer& importer : importers.items) paths.push_back(ShownPath(importer.path));
  if (about.empty() && paths.size() > kImportersOfSymbol) {
    paths.resize(kImportersOfSymbol);
    paths.push_back(
        fmt::format("and {} more; pass just the path for all", importers.total - paths.size()));
  }
  if (!paths.empty()) text += fmt::format("Imported by: {}\n", Join(paths, ", "));
  paths.clear();
  for (const Imported& import : imports.items) {
    paths.push_back(
        ShownPath(import.resolved_path.empty() ? import.specifier : import.resolved_path));
  }
  if (!paths.empty()) text += fmt::format("Imports: {}\n", Join(paths, ", "));
  if (subjects.total > 0 || tests.total > 0)
    text += tests.total == 0 ? "No tests were found to reach it.\n" : "Tests:\n";
  for (const Test& test : tests.items)
    text += fmt::format("{}: {}\n", ShownPath(test.path), EscapeControls(test.reason));
  if (const std::string shown = EscapeControls(test_command); !shown.empty()) {
    text += fmt::format("Run{}: {}\n",
                        shown == test_command ? "" : " (escaped here; format json has it exactly)",
                        shown);
  }
  return text;
}

void Impact::Result::ToJson(Json& data) const {
  data = {{"totals",
           {{"symbols", subjects.total},
            {"references", references.total},
            {"importedBy", importers.total},
            {"related", relatives.total},
            {"likelyTests", tests.total}}},
          {"testCommand", test_command.empty() ? Json() : Json(test_command)}};
  for (const char* list : {"symbols", "references", "importedBy", "related", "likelyTests"}) {
    data[list] = Json::array();
  }
  for (const auto& [symbol, removed] : subjects.items) {
    data["symbols"].push_back({{"path", symbol.file},
                               {"line", symbol.name_range.start.line + 1},
                               {"startLine", symbol.extent.start.line + 1},
                               {"endLine", symbol.extent.end.line + 1},
                               {"name", symbol.name},
                               {"qualifiedName", symbol.QualifiedName()},
                               {"kind", NameOf(symbol.kind)},
                               {"symbolId", symbol.symbol_id},
                               {"removed", removed}});
  }
  for (const Reference& use : references.items) {
    Json& item = data["references"].emplace_back(
        Json{{"path", use.path},
             {"file", use.path},
             {"line", use.position.line + 1},
             {"column", use.position.utf16},
             {"symbolName", use.symbol},
             {"enclosing", use.enclosing.empty() ? Json() : Json(use.enclosing)},
             {"depth", use.depth},
             {"confidence", Confidence(use.certain)}});
    if (!use.context.empty()) item["context"] = use.context;
    if (!use.via.empty()) item["via"] = use.via;
  }
  for (const Importer& importer : importers.items) {
    data["importedBy"].push_back({{"path", importer.path}, {"line", importer.line + 1}});
  }
  for (const auto& [path, specifier, resolved_path] : imports.items) {
    Json& item = data["imports"].emplace_back(Json{{"path", path}, {"specifier", specifier}});
    if (!resolved_path.empty()) item["resolvedPath"] = resolved_path;
  }
  for (const Relative& relative : relatives.items) {
    data["related"].push_back({{"path", relative.path},
                               {"line", relative.line + 1},
                               {"symbol", relative.symbol},
                               {"relationship", relative.relationship},
                               {"of", relative.subject},
                               {"confidence", Confidence(relative.certain)}});
  }
  for (const Test& test : tests.items) {
    data["likelyTests"].push_back(
        {{"path", test.path}, {"reason", test.reason}, {"confidence", Confidence(test.certain)}});
  }
}

size_t Impact::Result::size() const { return ItemCount(*this) + (contexts_dropped ? 0 : 1); }

void Impact::Result::Cut(size_t keep) {
  if (keep >= size()) return;
  contexts_dropped = true;
  for (Reference& reference : references.items) reference.context.clear();
  // The lists take turns, so that none is starved.
  size_t turns = 0;
  const auto share = [&](auto& list, size_t per_turn = 1) {
    return std::min(list.items.size(), turns * per_turn);
  };
  const auto kept = [&] {
    return share(subjects) + share(references, kReferencesPerTurn) + share(importers) +
           share(relatives) + share(tests) + share(imports);
  };
  keep = std::min(keep, ItemCount(*this));
  while (kept() < keep) ++turns;
  if (kept() > keep) --turns;
  references.items.resize(share(references, kReferencesPerTurn));
  importers.items.resize(share(importers));
  imports.items.resize(share(imports));
  relatives.items.resize(share(relatives));
  tests.items.resize(share(tests));
  turns = std::max<size_t>(turns, 1);
  subjects.items.resize(share(subjects));
}

std::string Impact::Result::Omitted() const {
  std::vector<std::string> parts;
  const auto note = [&](const auto& list, std::string_view noun) {
    if (list.total > list.items.size())
      parts.push_back(Count(list.total - list.items.size(), noun));
  };
  if (contexts_dropped && references.total > 0) parts.emplace_back("source lines");
  note(subjects, "symbol");
  note(references, "use");
  note(relatives, "relative");
  note(importers, "importer");
  note(imports, "import");
  note(tests, "test");
  if (parts.empty()) return "";
  return fmt::format("not shown: {}; raise {}, or page through uses with symbols",
                     Join(parts, ", "), contexts_dropped ? "budget" : "limit");
}

}  // namespace tandem::api
