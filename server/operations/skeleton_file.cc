#include "server/operations/skeleton_file.h"

#include "index/lookup/listing.h"
#include "index/query/symbol_id.h"
#include "index/roles/test_files.h"
#include "index/syntax/landmarks.h"
#include "protocol/base/hash.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"
#include "server/operations/skeleton_filter.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using Params = api::Skeleton::Params;
using Row = api::Skeleton::Row;

// Anything deeper is shown at this depth, which keeps the reply within any JSON parser's limit.
constexpr size_t kDeepestShown = 24;
constexpr size_t kCandidatesListed = 12;

uint32_t HashOf(const api::SymbolInfo& info) {
  return static_cast<uint32_t>(StableHash(info.signature));
}

api::SymbolInfo WithId(api::SymbolInfo info) {
  info.symbol_id = FormatSymbolId(info.file, info.kind, info.name, info.extent, HashOf(info));
  return info;
}

api::SymbolInfo Describe(const Landmark& mark, const Document& document) {
  return WithId({.file = document.path(),
                 .language = std::string(NameOf(document.language())),
                 .name = mark.name,
                 .kind = mark.kind,
                 .signature = mark.signature,
                 .name_range = document.lines().RangeOf(mark.place),
                 .extent = document.lines().RangeOf(mark.extent),
                 .exported = mark.kind == SymbolKind::kRoute,
                 .source = mark.source});
}

std::vector<Landmark> LandmarksOf(const Outlined& file) {
  const Document& document = *file.document;
  std::vector<Landmark> marks = FindLandmarks(document.language(), document.text(), *file.outline);
  if (!IsTestPath(document.path())) return marks;
  std::ranges::move(FindTestBlocks(document.language(), document.text(), *file.outline),
                    std::back_inserter(marks));
  std::ranges::stable_sort(marks, {}, [](const Landmark& mark) { return mark.extent.begin; });
  return marks;
}

// A C macro has no parent, but is shown in what it is written in, since more members may follow.
// `last` is the latest definition shown that is no such macro.
int32_t ShownAround(const std::vector<Definition>& definitions, size_t index, int32_t& last) {
  const Definition& definition = definitions[index];
  if (definition.kind != SymbolKind::kMacro || definition.parent != Definition::kNoParent) {
    last = static_cast<int32_t>(index);
    return definition.parent;
  }
  while (last != Definition::kNoParent && definitions[last].extent.end <= definition.extent.begin) {
    last = definitions[last].parent;
  }
  return last;
}

// Leaves out the rows before the page, but for those that enclose its first one.
void TurnTo(std::vector<Row>& rows, size_t offset) {
  for (size_t i = 0; i < rows.size(); ++i) rows[i].offset = i;
  size_t depth = offset < rows.size() ? rows[offset].depth : 0;
  std::vector<bool> encloses(std::min(offset, rows.size()));
  for (size_t i = encloses.size(); i-- > 0;) {
    encloses[i] = rows[i].depth < depth;
    depth = std::min(depth, rows[i].depth);
  }
  std::erase_if(rows, [&](const Row& row) { return row.offset < offset && !encloses[row.offset]; });
}

std::vector<api::SymbolInfo> PlacesNamed(const Outlined& file, SymbolKind kind,
                                         std::string_view name) {
  std::vector<api::SymbolInfo> places;
  const auto consider = [&](api::SymbolInfo info) {
    if (info.kind == kind && info.name == name) places.push_back(std::move(info));
  };
  if (kind == SymbolKind::kImport) {
    for (const Import& import : file.outline->imports)
      consider(DescribeImport(import, *file.document));
  } else {
    for (const Landmark& mark : LandmarksOf(file)) consider(Describe(mark, *file.document));
  }
  return places;
}

// Keeps those that fit, unless none does.
template <class Fits>
void Prefer(std::vector<api::SymbolInfo>& places, const Fits& fits) {
  if (std::ranges::any_of(places, fits)) std::erase_if(places, std::not_fn(fits));
}

void AddSpans(const LineIndex& lines, api::Skeleton::File& skeleton) {
  std::vector<uint32_t> starts = {0};
  for (uint32_t line = 0; line < lines.line_count(); ++line) {
    const uint32_t end = lines.LineRange(line).end;
    starts.push_back(starts.back() + lines.PositionOf(end).utf16 + lines.LineStart(line + 1) - end);
  }
  for (std::vector<Row>* rows : {&skeleton.imports, &skeleton.rows}) {
    for (Row& row : *rows) {
      const auto& [start, end] = row.symbol.extent;
      row.span = {starts[start.line] + start.utf16, starts[end.line] + end.utf16};
    }
  }
}

}  // namespace

api::SymbolInfo DescribeImport(const Import& import, const Document& document) {
  const std::string& text = document.text();
  const ByteRange name = !import.alias.empty()  ? import.alias
                         : !import.name.empty() ? import.name
                                                : import.source;
  return WithId({.file = document.path(),
                 .name = std::string(name.In(text)),
                 .kind = SymbolKind::kImport,
                 .signature = CollapseSpace(Abbreviate(import.extent.In(text), 200)),
                 .name_range = document.lines().RangeOf(name),
                 .extent = document.lines().RangeOf(import.extent),
                 .exported = import.reexported,
                 .source = CollapseSpace(import.source.In(text))});
}

api::Skeleton::File SkeletonOf(Search& search, const Outlined& file, const Params& params,
                               bool with_landmarks) {
  const Document& document = *file.document;
  api::Skeleton::File skeleton{.path = document.path(),
                               .language = std::string(NameOf(document.language())),
                               .total_lines = document.lines().line_count(),
                               .unsaved = search.snapshot().IsUnsaved(document.path())};
  const uint32_t start =
      document.lines().LineStart(std::clamp<int64_t>(params.start_line - 1, 0, INT32_MAX));
  for (const Import& import : file.outline->imports) {
    if (import.extent.end > start && params.offset == 0 && IsShown(import, params)) {
      skeleton.imports.push_back({0, DescribeImport(import, document)});
    }
  }

  const std::vector<Landmark> marks = with_landmarks ? LandmarksOf(file) : std::vector<Landmark>();
  auto mark = marks.begin();
  // The ends of the test blocks around the next row. What they hold is shown as their members.
  std::vector<uint32_t> blocks;
  const auto blocks_around = [&](uint32_t offset) {
    while (!blocks.empty() && blocks.back() <= offset) blocks.pop_back();
    return std::min(blocks.size(), kDeepestShown);
  };
  const auto add_marks_up_to = [&](uint32_t offset) {
    for (; mark != marks.end() && mark->extent.begin <= offset; ++mark) {
      const std::optional<size_t> rank = RankOf(*mark, params);
      if (!rank || mark->extent.end <= start) continue;
      const bool is_test = mark->kind == SymbolKind::kFunction;
      const size_t depth = blocks_around(mark->extent.begin);
      skeleton.rows.push_back(
          {depth, Describe(*mark, document), *rank + (is_test ? 1 : 2) * depth});
      if (is_test) blocks.push_back(mark->extent.end);
    }
  };
  const std::vector<std::optional<size_t>> ranks = RankDefinitions(file, params, start);
  const FileSymbolIds ids(file);
  std::vector<size_t> depths(ranks.size());
  int32_t last_nesting = Definition::kNoParent;
  for (Symbol symbol{file}; symbol.index < ranks.size() && !search.OutOfTime(); ++symbol.index) {
    const std::optional<size_t> rank = ranks[symbol.index];
    if (!rank) continue;
    const int32_t parent = ShownAround(file.outline->definitions, symbol.index, last_nesting);
    if (parent == Definition::kNoParent) {
      add_marks_up_to(symbol.definition().extent.begin);
      depths[symbol.index] = blocks_around(symbol.definition().extent.begin);
    } else {
      depths[symbol.index] = std::min(depths[parent] + 1, kDeepestShown);
    }
    skeleton.rows.push_back(
        {depths[symbol.index], Describe(symbol, ids.Of(symbol)), *rank + 2 * blocks.size()});
  }
  add_marks_up_to(UINT32_MAX);
  TurnTo(skeleton.rows, params.offset);
  if (params.spans) AddSpans(document.lines(), skeleton);
  return skeleton;
}

StatusOr<std::optional<MarkedPlace>> FindMarkedPlace(Context& context,
                                                     const api::TargetParams& target,
                                                     const std::string& written_path) {
  const std::string_view name = Trim(target.symbol);
  const SymbolId id =
      SymbolId::Parse(target.symbol_id)
          .value_or(SymbolId{"", written_path, SymbolKind::kRoute, std::string(name)});
  const bool is_route_name = target.symbol_id.empty() && name.find(" /") != std::string_view::npos;
  const bool is_test = id.kind == SymbolKind::kFunction && IsTestPath(id.path) &&
                       id.qualified_name.find(": ") != std::string::npos;
  if (id.text.empty() ? !is_route_name : id.kind < SymbolKind::kRoute && !is_test) {
    return std::nullopt;
  }
  ASSIGN_OR_RETURN(const std::string path, context.ResolveExistingPath(id.path));
  if (is_route_name && KindOfPath(context.snapshot(), path) != PathKind::kFile) return std::nullopt;
  ASSIGN_OR_RETURN(const Outlined file, context.search().Open(path));

  std::vector<api::SymbolInfo> places = PlacesNamed(file, id.kind, id.qualified_name);
  if (places.empty()) {
    if (is_route_name || is_test) return std::nullopt;
    return Error(ErrorCode::kSymbolNotFound, "{} has no {} {} any more; skeleton lists what it has",
                 api::ShownPath(path), NameOf(id.kind), Abbreviate(id.qualified_name, 100));
  }
  Prefer(places, [&](const api::SymbolInfo& place) { return place.symbol_id == id.text; });
  Prefer(places, [&](const api::SymbolInfo& place) { return HashOf(place) == id.hash; });
  Prefer(places, [&](const api::SymbolInfo& place) {
    return target.line > place.extent.start.line && target.line <= place.extent.end.line + 1;
  });
  if (places.front().symbol_id != places.back().symbol_id) {
    std::string list;
    for (size_t i = 0; i < std::min(places.size(), kCandidatesListed); ++i) {
      list += "\n" + EscapeControls(places[i].symbol_id);
    }
    return MultilineError(ErrorCode::kAmbiguousSymbol, "{} has {} candidates; pass a symbolId:{}",
                          EscapeControls(Abbreviate(id.qualified_name, 100)), places.size(), list);
  }
  if (!is_route_name && places.front().symbol_id != id.text) {
    context.Warn("the symbol has moved or changed; its symbolId is now " +
                 EscapeControls(places.front().symbol_id));
  }
  return MarkedPlace{file.document, std::move(places.front())};
}

}  // namespace tandem
