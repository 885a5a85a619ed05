#include "index/lookup/listing.h"
#include "index/query/lines.h"
#include "index/rank/passages.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/lines.h"
#include "server/operations/read_raw.h"
#include "server/operations/shell_logs.h"
#include "server/operations/skeleton_file.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

// What one reply carries at most, budget or none.
constexpr int64_t kMostBytes = 16 << 20;
// Hardly any text has more.
constexpr int64_t kMostBytesPerToken = 16;

api::Read::LineSpan NumberedLinesOf(const Symbol& symbol) {
  const auto [first, last] = rank::LinesOf(symbol);
  return {first + 1, last + 1};
}

}  // namespace

StatusOr<api::Read::Result> Handle(Context& context, const api::Read::Params& params) {
  if (params.form != api::Read::Form::kNumbered) return ReadRaw(context, params, kMostBytes);
  api::Read::Result result;
  result.offset = params.offset;
  ASSIGN_OR_RETURN(api::Read::LineSpan asked, params.ParseLines());
  DocumentPtr document;
  const bool by_target = params.target.given() && !params.has_lines();
  ASSIGN_OR_RETURN(
      const std::optional<MarkedPlace> place,
      FindMarkedPlace(context, by_target ? params.target : api::TargetParams(), params.path));
  TextStream log;
  if (place) {
    document = place->document;
    result.file = document->path();
    result.symbol = place->symbol;
    asked = {place->symbol.extent.start.line + 1, place->symbol.extent.end.line + 1};
  } else if (by_target) {
    ASSIGN_OR_RETURN(const Resolution resolution,
                     ResolveTarget(context, params.target, params.path));
    RETURN_IF_ERROR(RequireOne(context, resolution));
    const Symbol& symbol = resolution.candidates.front().symbol;
    document = symbol.document;
    result.file = symbol.path();
    result.symbol = Describe(symbol);
    asked = NumberedLinesOf(symbol);
  } else if (IsShellLog(context, params.path)) {
    ASSIGN_OR_RETURN(log, OpenShellLog(params.path, context.stop()));
    result.file = params.path;
  } else {
    ASSIGN_OR_RETURN(result.file, context.ResolveExistingPath(params.path));
    if (KindOfPath(context.snapshot(), result.file) == PathKind::kFolder) {
      return Error(ErrorCode::kInvalidInput,
                   "{} is a folder, not a file; files lists it, and skeleton outlines it",
                   api::ShownPath(result.file));
    }
  }

  const auto around = static_cast<uint64_t>(params.context);
  const LineRequest request{.first = asked.first - 1 - std::min(asked.first - 1, around),
                            .last = asked.last == UINT64_MAX ? UINT64_MAX : asked.last - 1 + around,
                            .offset = result.offset,
                            .max_bytes = static_cast<uint64_t>(std::min(
                                {kMostBytes, params.max_bytes.value_or(kMostBytes),
                                 context.budget().value_or(kMostBytes) * kMostBytesPerToken}))};
  ASSIGN_OR_RETURN(Lines lines,
                   document != nullptr ? LinesOf(*document, request)
                   : log               ? ReadLines(log, request)
                         : ReadLines(context.snapshot(), result.file, request, context.stop()));
  if (asked.first > std::max<uint64_t>(lines.total, 1))
    return NoSuchLine(result.file, lines.total, asked.first);
  if (asked.last != UINT64_MAX && asked.last > lines.total) {
    context.Warn(fmt::format("the file ends at line {}", lines.total));
  }

  result.unsaved = context.snapshot().IsUnsaved(result.file);
  result.total_lines = lines.total;
  result.wanted = {request.first + 1, request.last < lines.total ? request.last + 1 : lines.total};
  result.lines = std::move(lines.lines);
  result.ends_mid_line = lines.ends_mid_line;
  context.Shows(result.file);
  return result;
}

}  // namespace tandem
