#include <algorithm>

#include "clients/remote/token_api.h"
#include "index/query/lines.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/operations/lines.h"

namespace tandem {
namespace {

using api::CountTokens;

constexpr uint64_t kMostKeyFileBytes = 4096;
constexpr size_t kEstimatedAtOnce = 64 << 10;
// Past this, only a sample is estimated, or the largest files would take longer than a query may.
constexpr int64_t kMostBytesEstimatedWhole = 32 << 20;
constexpr size_t kSampleShare = 16;

StatusOr<std::string> FindKey(const Settings& settings, const Environment& environment) {
  std::string key = FirstSet(environment, {"ANTHROPIC_API_KEY"});
  std::string path = settings.tokens_key_file;
  if (!key.empty() || path.empty()) return key;
  if (path.starts_with("~/")) path.replace(0, 1, FirstSet(environment, {"HOME"}));
  if (!path.starts_with('/')) path = JoinPath(ParentOf(settings.sources.front().path), path);
  // Not named by its path, in case the key itself was put in the setting.
  const StatusOr<FileBytes> file =
      ReadFile(path, kMostKeyFileBytes, "the file named by the setting tokens.apiKeyFile");
  if (!file.ok()) return MakeError(ErrorCode::kConfigInvalid, MessageOf(file.status()));
  return std::string(Trim(Decode(file->bytes).value_or(DecodedText{file->bytes}).text));
}

// Nothing if the count is to be estimated.
StatusOr<std::optional<TokenApi>> ChooseApi(Context& context, const CountTokens::Params& params) {
  const Settings& settings = context.workspace().settings();
  const Caller& caller = context.caller();
  if (params.model.empty() && !settings.tokens_by_api && !caller.counts_by_api) return std::nullopt;
  TokenApi api{.model = params.model.empty() ? settings.tokens_model : params.model,
               .timeout = std::chrono::milliseconds(settings.tokens_timeout_ms),
               .environment = caller.environment != nullptr ? *caller.environment : Environment()};
  ASSIGN_OR_RETURN(api.key, FindKey(settings, api.environment));
  if (api.key.empty()) {
    context.Warn(
        "this is an estimate, since there is no API key; set ANTHROPIC_API_KEY, or the setting "
        "tokens.apiKeyFile");
    return std::nullopt;
  }
  RETURN_IF_ERROR(context.MoveToNetworkThread());
  return api;
}

// Counts a text that comes in pieces, a bounded part at a time.
class Tally {
 public:
  Tally(Context& context, const std::optional<TokenApi>& api)
      : context_(context), api_(api), part_bytes_(api ? TokenApi::kMostBytes : kEstimatedAtOnce) {}

  // Returns whether to go on.
  bool Add(std::string_view text) {
    size_.characters += static_cast<int64_t>(Utf16Length(text));
    while (outcome_.ok() && !text.empty()) {
      const std::string_view taken = text.substr(0, part_bytes_ + 1 - pending_.size());
      text.remove_prefix(taken.size());
      if ((pending_ += taken).size() <= part_bytes_) break;
      const size_t end = pending_.rfind('\n', part_bytes_ - 1) + 1;
      CountPending(end > part_bytes_ / 2 ? end : CharacterStart(pending_, part_bytes_ - 4));
    }
    return outcome_.ok();
  }

  StatusOr<CountTokens::Size> Finish() {
    if (outcome_.ok() && !pending_.empty()) CountPending(pending_.size());
    RETURN_IF_ERROR(outcome_);
    return size_;
  }

 private:
  void CountPending(size_t bytes) {
    const StatusOr<int64_t> tokens = Count(std::string_view(pending_).substr(0, bytes));
    outcome_ = tokens.status();
    size_.tokens += tokens.value_or(0);
    counted_bytes_ += static_cast<int64_t>(bytes);
    pending_.erase(0, bytes);
  }

  StatusOr<int64_t> Count(std::string_view part) {
    if (context_.stop().ShouldStop()) {
      return Error(ErrorCode::kTimeout, "counting took too long; count fewer lines at a time");
    }
    if (api_) {
      if (counted_bytes_ > 0) context_.Warn("the text was sent in parts; this is their sum");
      return api_->Count(part, context_.stop());
    }
    if (counted_bytes_ < kMostBytesEstimatedWhole) return api::EstimateTokens(part);
    context_.Warn(fmt::format("past the first {}, the estimate is from evenly spread samples",
                              FormatSize(kMostBytesEstimatedWhole)));
    const std::string_view sample = part.substr(0, kEstimatedAtOnce / kSampleShare);
    return api::EstimateTokens(sample) * static_cast<int64_t>(part.size()) /
           static_cast<int64_t>(sample.size());
  }

  Context& context_;
  const std::optional<TokenApi>& api_;
  const size_t part_bytes_;
  std::string pending_;
  int64_t counted_bytes_ = 0;
  CountTokens::Size size_;
  Status outcome_;
};

// Passes on the text of a range of lines, without the break that ends the last.
class RangeFilter {
 public:
  RangeFilter(const CountTokens::LineRange& range, Tally& tally)
      : first_(range.start_line), last_(range.end_line.value_or(INT64_MAX)), tally_(tally) {}

  bool Feed(std::string_view piece) {
    return ForEachLineIn(piece, [this](std::string_view text, std::string_view line_break) {
      last_seen_ = line_;
      if (line_ >= first_) {
        if (!tally_.Add(held_break_) || !tally_.Add(text)) return false;
        held_break_ = line_break;
      }
      if (!line_break.empty()) ++line_;
      return line_ <= last_;
    });
  }

  int64_t last_seen() const { return last_seen_; }

 private:
  const int64_t first_;
  const int64_t last_;
  Tally& tally_;
  int64_t line_ = 1;
  int64_t last_seen_ = 0;
  std::string held_break_;
};

StatusOr<CountTokens::CountedRange> CountRange(Context& context, const std::string& path,
                                               const CountTokens::LineRange& range, Tally tally) {
  RangeFilter filter(range, tally);
  RETURN_IF_ERROR(StreamText(context.snapshot(), path, context.stop(),
                             [&](std::string_view piece) { return filter.Feed(piece); }));
  ASSIGN_OR_RETURN(const CountTokens::Size size, tally.Finish());
  const int64_t last = filter.last_seen();
  if (range.start_line > std::max<int64_t>(last, 1))
    return NoSuchLine(path, last, range.start_line);
  if (range.end_line > last) context.Warn(fmt::format("the file ends at line {}", last));
  return CountTokens::CountedRange{range.start_line, last, range.description, size};
}

}  // namespace

StatusOr<CountTokens::Result> Handle(Context& context, const CountTokens::Params& params) {
  ASSIGN_OR_RETURN(const std::optional<TokenApi> api, ChooseApi(context, params));
  CountTokens::Result result{.model = api ? api->model : ""};
  Tally whole(context, api);
  if (params.filepath.empty()) {
    whole.Add(params.text.value_or(""));
    ASSIGN_OR_RETURN(result.total, whole.Finish());
    return result;
  }

  ASSIGN_OR_RETURN(result.file, context.ResolveExistingPath(params.filepath));
  result.unsaved = context.snapshot().IsUnsaved(result.file);
  if (const StatusOr<OpenFile> file =
          OpenRegularFile(context.workspace().root().Absolute(result.file));
      file.ok())
    result.file_bytes = file->stamp.size;
  context.Shows(result.file);
  for (const CountTokens::LineRange& range : params.Ranges()) {
    ASSIGN_OR_RETURN(result.ranges.emplace_back(),
                     CountRange(context, result.file, range, Tally(context, api)));
    result.total.tokens += result.ranges.back().size.tokens;
    result.total.characters += result.ranges.back().size.characters;
  }
  if (!result.ranges.empty()) return result;
  RETURN_IF_ERROR(StreamText(context.snapshot(), result.file, context.stop(),
                             [&](std::string_view piece) { return whole.Add(piece); }));
  ASSIGN_OR_RETURN(result.total, whole.Finish());
  return result;
}

}  // namespace tandem
