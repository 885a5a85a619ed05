#include "server/operations/targets.h"

#include <nlohmann/json.hpp>

#include "index/query/fuzzy.h"
#include "index/query/occurrences.h"
#include "index/query/symbol_id.h"
#include "protocol/api/details.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"
#include "server/operations/server_symbols.h"

namespace tandem {
namespace {

constexpr size_t kLongestDoc = 2000;
constexpr size_t kCandidatesListed = 12;

std::string ListCandidates(const Resolution& resolution) {
  std::string list;
  for (size_t i = 0; i < std::min(resolution.candidates.size(), kCandidatesListed); ++i) {
    const Symbol& symbol = resolution.candidates[i].symbol;
    list += fmt::format("\n{}:{} {}: {}\n  {}", api::ShownPath(symbol.path()), symbol.Line() + 1,
                        symbol.QualifiedName(), Abbreviate(symbol.Signature(), 120),
                        EscapeControls(SymbolIdOf(symbol)));
  }
  if (resolution.candidates.size() > kCandidatesListed) {
    list += fmt::format("\nand {} more; symbols lists them all",
                        resolution.candidates.size() - kCandidatesListed);
  }
  return list;
}

Status WithCandidates(Status failure, const Resolution& resolution) {
  Json list = Json::array();
  for (size_t i = 0; i < std::min(resolution.candidates.size(), kCandidatesListed); ++i) {
    const Symbol& symbol = resolution.candidates[i].symbol;
    list.push_back({{"id", SymbolIdOf(symbol)},
                    {"name", symbol.QualifiedName()},
                    {"line", symbol.Line() + 1}});
  }
  return api::WithDetails(std::move(failure), {{"candidates", std::move(list)}});
}

}  // namespace

api::SymbolInfo Describe(const Symbol& symbol, std::string symbol_id) {
  const Document& document = *symbol.document;
  const Definition& definition = symbol.definition();
  api::SymbolInfo info{
      .file = document.path(),
      .language = std::string(NameOf(document.language())),
      .name = std::string(symbol.name()),
      .container = ContainerOf(*symbol.outline, definition, document.text()),
      .kind = definition.kind,
      .signature = symbol.Signature(),
      .symbol_id = std::move(symbol_id),
      .name_range = document.lines().RangeOf(definition.name),
      .extent = document.lines().RangeOf(definition.extent),
      .visibility = definition.visibility,
      .exported = definition.exported,
      .declaration_only = definition.declaration_only,
      .doc = Abbreviate(DocOf(document.language(), definition, document.text()), kLongestDoc),
      .type = TypeOf(document.language(), definition, document.text())};
  if (!definition.parameters.empty()) {
    auto& parameters = info.parameters.emplace();
    for (Parameter& parameter : ParametersOf(document.language(), definition, document.text())) {
      parameters.push_back({std::move(parameter.name), std::move(parameter.type)});
    }
  }
  return info;
}

api::SymbolInfo Describe(const Symbol& symbol) { return Describe(symbol, SymbolIdOf(symbol)); }

StatusOr<Target> TargetOf(Context& context, const api::TargetParams& target,
                          const std::string& written_path) {
  Target wanted{.symbol_id = target.symbol_id,
                .name = std::string(Trim(target.symbol)),
                .column_unit = target.column_unit};
  // An id carries its own path, and outlives a move from it.
  if (target.symbol_id.empty()) {
    ASSIGN_OR_RETURN(wanted.scope, context.ResolveExistingPath(written_path));
  }
  if (target.line) wanted.line = std::min<int64_t>(*target.line - 1, INT32_MAX);
  if (target.column) wanted.column = std::min<int64_t>(*target.column, INT32_MAX);
  return wanted;
}

StatusOr<Resolution> ResolveTarget(Context& context, const api::TargetParams& target,
                                   const std::string& written_path) {
  ASSIGN_OR_RETURN(const Target wanted, TargetOf(context, target, written_path));
  ASSIGN_OR_RETURN(Resolution resolution, Resolve(context.search(), wanted));
  if (wanted.line && !resolution.name.empty() && IsServerRunning(context, wanted.scope)) {
    if (const std::optional<Place> use = PlaceOfTarget(context, wanted))
      RETURN_IF_ERROR(RefineResolution(context, *use, resolution));
  }
  if (resolution.by_name_only && resolution.candidates.size() == 1) {
    context.Warn(fmt::format(
        "{} is only used there, and was matched to this definition by name (confidence low)",
        Abbreviate(resolution.name, 100)));
  }
  if (resolution.id_outdated) {
    context.Warn("the symbol has moved or changed; its symbolId is now " +
                 EscapeControls(SymbolIdOf(resolution.candidates.front().symbol)));
  }
  return resolution;
}

void WarnOfTemplates(Context& context, std::string_view name, const std::string& scope) {
  const std::vector<std::string> paths = TemplatesHolding(context.search(), name, scope);
  if (paths.empty()) return;
  context.Warn(fmt::format(
      "{} also stands in {} that tandem does not parse, such as {}; grep shows where",
      Abbreviate(name, 100), Count(paths.size(), "file"), api::ShownPath(paths.front())));
}

Status RequireAny(Context& context, const Resolution& resolution) {
  if (context.search().ran_out_of_time()) {
    return Error(ErrorCode::kTimeout,
                 "time ran out while looking for {}; pass a path, or ask again",
                 Abbreviate(resolution.name, 100));
  }
  if (resolution.name.empty())
    return Error(ErrorCode::kSymbolNotFound, "there is no name at that position");
  if (!resolution.candidates.empty()) {
    if (!resolution.doubtful) return OkStatus();
    return WithCandidates(MultilineError(ErrorCode::kSymbolNotFound,
                                         "{} is not, or no longer, there. Elsewhere or changed:{}",
                                         EscapeControls(Abbreviate(resolution.name, 100)),
                                         ListCandidates(resolution)),
                          resolution);
  }
  if (resolution.external) {
    return Error(ErrorCode::kSymbolNotFound,
                 "there, {} is a module or something that the workspace does not define",
                 Abbreviate(resolution.name, 100));
  }
  // An editor asks at every name that the cursor rests on, and shows no suggestions.
  const std::vector<std::string> near = context.caller().kind == Caller::Kind::kEditor
                                            ? std::vector<std::string>()
                                            : NearNames(context.search(), resolution.name, "");
  const size_t skipped = context.snapshot().SkippedSources("").size();
  Status failure = Error(
      ErrorCode::kSymbolNotFound, "no definition of {} was found{}{}",
      Abbreviate(resolution.name, 100),
      skipped == 0 ? ""
                   : fmt::format(" ({} skipped; see workspace)", Count(skipped, "source file")),
      near.empty() ? "" : "; near names: " + Join(near, ", "));
  return near.empty() ? failure : api::WithDetails(std::move(failure), {{"nearNames", near}});
}

Status RequireOne(Context& context, const Resolution& resolution) {
  if (resolution.candidates.size() <= 1 || context.search().ran_out_of_time()) {
    return RequireAny(context, resolution);
  }
  return WithCandidates(
      MultilineError(
          ErrorCode::kAmbiguousSymbol,
          "{} has {} candidates; add path and line, qualify the name, or pass a symbolId:{}",
          EscapeControls(Abbreviate(resolution.name, 100)), resolution.candidates.size(),
          ListCandidates(resolution)),
      resolution);
}

}  // namespace tandem
