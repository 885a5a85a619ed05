#include "index/files/line_diff.h"

#include <git2/diff.h>
#include <git2/errors.h>
#include <git2/global.h>

#include "protocol/base/text.h"

namespace tandem::git {
namespace {

constexpr uint32_t kContextLines = 3;

Status Compare(std::string_view before, std::string_view after, uint32_t context,
               git_diff_hunk_cb on_hunk, git_diff_line_cb on_line, void* payload) {
  static const bool ready = git_libgit2_init() > 0;
  git_diff_options options{};
  options.version = GIT_DIFF_OPTIONS_VERSION;
  options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  options.context_lines = context;
  if (ready &&
      git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                       &options, nullptr, nullptr, on_hunk, on_line, payload) == 0) {
    return OkStatus();
  }
  const git_error* error = git_error_last();
  return Error(ErrorCode::kInternal, "cannot compute a diff: {}",
               error != nullptr ? error->message : "libgit2 failed");
}

// A hunk's header counts from 1, but for an empty span it names the line before.
LineSpan SpanOf(int start, int count) {
  const uint32_t begin = count == 0 ? start : start - 1;
  return {begin, begin + count};
}

}  // namespace

StatusOr<std::vector<Hunk>> DiffLines(std::string_view before, std::string_view after) {
  const auto on_hunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* out) {
    static_cast<std::vector<Hunk>*>(out)->push_back(
        {SpanOf(hunk->old_start, hunk->old_lines), SpanOf(hunk->new_start, hunk->new_lines)});
    return 0;
  };
  std::vector<Hunk> hunks;
  RETURN_IF_ERROR(Compare(before, after, 0, on_hunk, nullptr, &hunks));
  return hunks;
}

StatusOr<std::vector<Hunk>> DiffEditorLines(std::string_view before, std::string_view after) {
  const auto even = [](std::string_view text) { return text.empty() ? "" : AsEditorsKeepIt(text); };
  return DiffLines(even(before), even(after));
}

StatusOr<std::string> FormatHunks(std::string_view before, std::string_view after) {
  const auto on_hunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* out) {
    static_cast<std::string*>(out)->append(hunk->header, hunk->header_len);
    return 0;
  };
  const auto on_line = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line,
                          void* payload) {
    std::string& out = *static_cast<std::string*>(payload);
    // The other origins are notes on a missing final newline, which come ready to print.
    if (line->origin == ' ' || line->origin == '+' || line->origin == '-') out += line->origin;
    out.append(line->content, line->content_len);
    return 0;
  };
  std::string hunks;
  RETURN_IF_ERROR(Compare(before, after, kContextLines, on_hunk, on_line, &hunks));
  return hunks;
}

}  // namespace tandem::git
