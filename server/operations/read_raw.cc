#include "server/operations/read_raw.h"

#include <algorithm>

#include "index/query/lines.h"
#include "protocol/base/base64.h"
#include "protocol/base/utf8.h"
#include "server/context.h"
#include "server/operations/lines.h"
#include "server/operations/shell_logs.h"

namespace tandem {
namespace {

// Keeps the wanted lines with their breaks, while they fit without the last one's.
class RawLines {
 public:
  RawLines(api::Read::Result& result, uint64_t most) : result_(result), most_(most) {}

  bool Feed(std::string_view piece) {
    return ForEachLineIn(piece, [this](std::string_view text, std::string_view line_break) {
      Add(text, line_break);
      return true;
    });
  }

 private:
  void Add(std::string_view text, std::string_view line_break) {
    const bool starts_line = std::exchange(at_line_start_, !line_break.empty());
    if (starts_line) ++result_.total_lines;
    if (result_.total_lines < result_.wanted.first || result_.total_lines > result_.wanted.last)
      return;
    result_.characters += Utf16Length(text);
    if (!full_ && starts_line) result_.lines.emplace_back();
    if (!full_ && (full_ = result_.characters > most_)) result_.lines.pop_back();
    if (!full_) result_.lines.back().append(text).append(line_break);
    result_.characters += line_break.size();
  }

  api::Read::Result& result_;
  const uint64_t most_;
  bool at_line_start_ = true;
  bool full_ = false;
};

}  // namespace

StatusOr<api::Read::Result> ReadRaw(Context& context, const api::Read::Params& params,
                                    int64_t most) {
  most = std::min(most, params.max_characters.value_or(most));
  api::Read::Result result{.file = params.path, .form = params.form};
  const bool is_log = params.form == api::Read::Form::kRaw && IsShellLog(context, params.path);
  if (!is_log) {
    ASSIGN_OR_RETURN(result.file, context.ResolveExistingPath(params.path));
  }
  if (params.form == api::Read::Form::kBase64) {
    ASSIGN_OR_RETURN(const FileBytes file,
                     ReadFile(context.workspace().root().Absolute(result.file), most,
                              api::ShownPath(result.file)));
    result.lines = {ToBase64(file.bytes)};
    result.characters = file.bytes.size();
    result.total_lines = result.wanted.last = 1;
    return result;
  }

  ASSIGN_OR_RETURN(result.wanted, params.ParseLines());
  RawLines lines(result, most);
  const PieceVisitor visit = [&](std::string_view piece) { return lines.Feed(piece); };
  if (is_log) {
    ASSIGN_OR_RETURN(const TextStream log, OpenShellLog(params.path, context.stop()));
    RETURN_IF_ERROR(log(visit));
  } else {
    RETURN_IF_ERROR(StreamText(context.snapshot(), result.file, context.stop(), visit));
  }
  if (result.wanted.first > std::max<uint64_t>(result.total_lines, 1))
    return NoSuchLine(result.file, result.total_lines, result.wanted.first);
  result.wanted.last = std::min(result.wanted.last, result.total_lines);
  result.unsaved = context.snapshot().IsUnsaved(result.file);
  context.Shows(result.file);
  return result;
}

}  // namespace tandem
