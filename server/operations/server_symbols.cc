#include "server/operations/server_symbols.h"

#include <nlohmann/json.hpp>

#include "index/impact/callers.h"
#include "index/query/occurrences.h"
#include "index/roles/auxiliary.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "protocol/markdown.h"

namespace tandem {
namespace {

constexpr size_t kMostFilesOpened = 16;
constexpr size_t kMostDoubtsPut = 32;
constexpr size_t kLongestHover = 4000;

AskOptions Briefly(const Context& context) {
  const bool is_command = context.caller().kind == Caller::Kind::kCommandLine;
  return {.patience = std::chrono::seconds(is_command ? 10 : 1)};
}

// Null if there is no answer.
StatusOr<std::shared_ptr<const Json>> Ask(Context& context, const DocumentPtr& document,
                                          std::string_view method, const Json& params,
                                          const AskOptions& options) {
  ASSIGN_OR_RETURN(const ServerAnswer answer,
                   AskServer(context, document, method, params, options));
  return answer.result.value_or(nullptr);
}

StatusOr<std::vector<Place>> DefinitionsOf(Context& context, const Place& name,
                                           const AskOptions& options) {
  ASSIGN_OR_RETURN(const auto result, Ask(context, name.document, "textDocument/definition",
                                          AtPosition(name.range.start), options));
  return result == nullptr ? std::vector<Place>() : PlacesIn(context, *result);
}

ByteRange BytesOf(const Place& place) {
  const LineIndex& lines = place.document->lines();
  const auto offset = [&](const Position& at) { return lines.LineStart(at.line) + at.utf8; };
  return {offset(place.range.start), offset(place.range.end)};
}

Place PlaceOf(const Outlined& file, ByteRange range) {
  return {file.document->path(), file.document->lines().RangeOf(range), file.document};
}

// The definition whose name stands there.
std::optional<Symbol> SymbolAt(Context& context, const Place& place) {
  if (place.file.starts_with('/')) return std::nullopt;
  const StatusOr<OutlinePtr> outline =
      context.snapshot().OutlineOf(*place.document, context.stop());
  const uint32_t offset = BytesOf(place).begin;
  for (size_t i = 0; outline.ok() && i < (*outline)->definitions.size(); ++i) {
    if ((*outline)->definitions[i].name.Contains(offset))
      return Symbol{{place.document, *outline}, i};
  }
  return std::nullopt;
}

bool IsPartOf(const Place& place, const Candidate& candidate) {
  const auto is_it = [&](const Symbol& symbol) {
    return symbol.path() == place.file && symbol.Line() == place.range.start.line;
  };
  return is_it(candidate.symbol) || std::ranges::any_of(candidate.declarations, is_it);
}

// MarkupContent, a MarkedString or a list of those.
std::string MarkdownOf(const Json& contents) {
  if (contents.is_string()) return contents;
  std::string text = StringMember(contents, "value");
  if (contents.contains("language")) return CodeBlock(text, StringMember(contents, "language"));
  for (size_t i = 0; contents.is_array() && i < contents.size(); ++i)
    text += MarkdownOf(contents[i]) + "\n\n";
  return text;
}

// Asks where each use leads that the server has not listed, the possible ones first.
Status SettleDoubts(Context& context, const Candidate& candidate, std::vector<JudgedUse>& uses) {
  std::vector<std::pair<JudgedUse*, Place>> doubts;
  for (const bool proven : {false, true}) {
    for (JudgedUse& use : uses) {
      if (use.by_server || use.proven.has_value() != proven || doubts.size() == kMostDoubtsPut)
        continue;
      const Place& place = doubts.emplace_back(&use, PlaceOf(use.file, use.range)).second;
      SendToServer(context, place.document, "textDocument/definition",
                   AtPosition(place.range.start), Briefly(context));
    }
  }
  for (const auto& [use, place] : doubts) {
    ASSIGN_OR_RETURN(const std::vector<Place> found,
                     DefinitionsOf(context, place, Briefly(context)));
    const bool is_it =
        std::ranges::any_of(found, [&](auto& one) { return IsPartOf(one, candidate); });
    if (is_it) use->proven = 0;
    // One that names an interface's member may still reach this one.
    use->by_server = is_it || (!found.empty() && !use->proven && use->via.empty());
  }
  std::erase_if(uses, [](const JudgedUse& use) { return use.by_server && !use.proven; });
  return OkStatus();
}

}  // namespace

std::optional<Place> PlaceOfTarget(Context& context, const Target& target) {
  const StatusOr<DocumentPtr> loaded =
      target.line ? context.snapshot().Load(target.scope) : DocumentPtr();
  if (!loaded.ok() || *loaded == nullptr) return std::nullopt;
  const DocumentPtr& document = *loaded;
  const LineIndex& lines = document->lines();
  const auto at = [&](uint32_t offset) {
    return Place{target.scope, lines.RangeOf({offset, offset}), document};
  };
  if (*target.line >= lines.line_count()) return std::nullopt;
  if (target.column) return at(lines.OffsetOf(*target.line, *target.column, target.column_unit));
  const std::string_view name =
      std::string_view{target.name}.substr(target.name.find_last_of(".:") + 1);
  const ByteRange line = lines.LineRange(*target.line);
  const StatusOr<std::vector<uint32_t>> offsets = OccurrencesIn(context.search(), *document, name);
  for (size_t i = 0; offsets.ok() && i < offsets->size(); ++i) {
    if (line.Contains((*offsets)[i])) return at((*offsets)[i]);
  }
  // A language that only its server knows.
  const size_t found = line.In(document->text()).find(name);
  if (offsets.ok() || found == std::string_view::npos) return std::nullopt;
  return at(line.begin + found);
}

Status RefineResolution(Context& context, const Place& use, Resolution& resolution) {
  if (SymbolAt(context, use)) return OkStatus();
  ASSIGN_OR_RETURN(const std::vector<Place> places, DefinitionsOf(context, use, Briefly(context)));
  std::vector<Candidate> candidates;
  for (const Place& place : places) {
    const auto holds = [&](const Candidate& candidate) { return IsPartOf(place, candidate); };
    if (std::ranges::any_of(candidates, holds)) continue;
    const auto ours = std::ranges::find_if(resolution.candidates, holds);
    if (ours != resolution.candidates.end()) {
      candidates.push_back(*ours);
    } else if (const std::optional<Symbol> symbol = SymbolAt(context, place)) {
      // Such as a constructor, for the name of its class.
      if (resolution.candidates.empty() || resolution.by_name_only)
        candidates.push_back(CandidateOf(context.search(), *symbol));
    }
  }
  const bool is_outside = !places.empty() && std::ranges::all_of(places, [](const Place& place) {
    return place.file.starts_with('/');
  });
  if (candidates.empty() && !(is_outside && resolution.by_name_only)) return OkStatus();
  resolution = {.name = resolution.name,
                .origin = resolution.origin,
                .candidates = std::move(candidates),
                .external = is_outside,
                .by_server = true};
  return OkStatus();
}

Status AskAbout(Context& context, const Place& name, api::Hover::Wants wants,
                api::Hover::Result& result) {
  using enum api::Hover::Wants;
  AskOptions options = Briefly(context);
  // A type is something that only a server can tell, and an editor's is running already.
  options.start = wants == kBoth;
  if (options.start) options.patience *= 3;
  const Json at = AtPosition(name.range.start);
  if (wants != kPlace) {
    ASSIGN_OR_RETURN(const auto hover,
                     Ask(context, name.document, "textDocument/hover", at, options));
    if (hover == nullptr) return OkStatus();
    result.server_text = Abbreviate(Trim(MarkdownOf(Member(*hover, "contents"))), kLongestHover);
    if (const auto range =
            lsp::ParseRange(Member(*hover, "range"), ColumnUnit::kUtf16, &name.document->lines()))
      result.origin = range;
  }
  if (wants == kText) return OkStatus();
  ASSIGN_OR_RETURN(const std::vector<Place> places, DefinitionsOf(context, name, Briefly(context)));
  for (const Place& place : places) result.server_places.push_back({place.file, place.range});
  return OkStatus();
}

StatusOr<std::vector<JudgedUse>> RefineUses(Context& context, const Candidate& candidate,
                                            const std::vector<Use>& uses, const std::string& scope,
                                            bool adds) {
  const Symbol& symbol = candidate.symbol;
  std::vector<JudgedUse> judged;
  std::map<std::pair<std::string, uint32_t>, size_t> by_place;
  AskOptions options = Briefly(context);
  for (const Use& use : uses) {
    const std::string& path = use.file.document->path();
    by_place[{path, use.range.begin}] = judged.size();
    judged.push_back({use});
    if (options.also_open.size() < kMostFilesOpened &&
        std::ranges::count(options.also_open, path) == 0)
      options.also_open.push_back(path);
  }
  Json params = AtPosition(PlaceOf(symbol, symbol.definition().name).range.start);
  params["context"] = {{"includeDeclaration", false}};
  ASSIGN_OR_RETURN(const auto result,
                   Ask(context, symbol.document, "textDocument/references", params, options));
  if (result == nullptr) return judged;

  for (const Place& place : PlacesIn(context, *result)) {
    const ByteRange range = BytesOf(place);
    if (!by_place.contains({place.file, range.begin})) {
      // Elsewhere is what it remembers of an older text, or the call of a macro.
      if (!adds || place.file.starts_with('/') || !IsWithin(place.file, scope) ||
          range.In(place.document->text()) != symbol.name() || SymbolAt(context, place))
        continue;
      const StatusOr<OutlinePtr> outline =
          context.snapshot().OutlineOf(*place.document, context.stop());
      if (!outline.ok()) continue;
      by_place[{place.file, range.begin}] = judged.size();
      judged.push_back({{{place.document, *outline}, range}});
    }
    JudgedUse& use = judged[by_place.at({place.file, range.begin})];
    use.proven = 0;
    use.by_server = true;
  }
  RETURN_IF_ERROR(SettleDoubts(context, candidate, judged));
  std::ranges::stable_sort(judged, [](const JudgedUse& a, const JudgedUse& b) {
    if (a.proven != b.proven) return a.proven.has_value();
    const std::string& one = a.file.document->path();
    const std::string& other = b.file.document->path();
    return one != other ? PathPrecedes(one, other) : a.range < b.range;
  });
  return judged;
}

}  // namespace tandem
