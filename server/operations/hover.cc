#include "server/operations/handlers.h"
#include "server/operations/server_symbols.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using api::Hover;

constexpr size_t kMostCandidates = 50;

void AddOurs(Context& context, const Resolution& resolution, Hover::Result& result) {
  result.name = resolution.name;
  if (!result.origin) result.origin = resolution.origin;
  result.total = resolution.candidates.size();
  result.certain = !resolution.by_name_only && result.total == 1;
  for (const auto& [symbol, declarations] : resolution.candidates) {
    if (result.size() == kMostCandidates) break;
    api::SymbolInfo& info = result.items.emplace_back(Describe(symbol));
    // In C and C++ the comment is usually at the declaration.
    for (size_t i = 0; i < declarations.size() && info.doc.empty(); ++i)
      info.doc = Describe(declarations[i]).doc;
    context.Shows(info.file);
  }
}

}  // namespace

StatusOr<Hover::Result> Handle(Context& context, const Hover::Params& params) {
  Hover::Result result;
  ASSIGN_OR_RETURN(const Target target, TargetOf(context, params.target, params.path));
  const std::optional<Place> place = PlaceOfTarget(context, target);
  if (place) RETURN_IF_ERROR(AskAbout(context, *place, params.wants, result));
  const bool is_answered = !result.server_text.empty() || !result.server_places.empty();
  result.name = target.name;
  result.certain = is_answered;
  if (is_answered && params.wants != Hover::Wants::kBoth) return result;

  const StatusOr<Resolution> resolution = ResolveTarget(context, params.target, params.path);
  if (context.is_waiting()) return resolution.status();
  const Status found = resolution.ok() ? RequireAny(context, *resolution) : resolution.status();
  // A server also knows locals and libraries, which a guess by name would only obscure.
  if (is_answered &&
      (!found.ok() || resolution->by_name_only || resolution->candidates.size() > 1)) {
    if (resolution.ok()) result.name = resolution->name;
    return result;
  }
  RETURN_IF_ERROR(found);
  if (!place && resolution->candidates.size() == 1) {
    const Symbol& symbol = resolution->candidates.front().symbol;
    const Range name = symbol.document->lines().RangeOf(symbol.definition().name);
    RETURN_IF_ERROR(
        AskAbout(context, {symbol.path(), name, symbol.document}, params.wants, result));
    result.origin.reset();
  }
  AddOurs(context, *resolution, result);
  return result;
}

}  // namespace tandem
