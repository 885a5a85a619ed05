#include "editing/diff.h"

#include <git2/diff.h>
#include <git2/errors.h>
#include <git2/global.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "protocol/base/encoding.h"

namespace tandem::editing {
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

// Nothing for a binary. UTF-8 keeps its byte order mark, which `git apply` has to find.
std::optional<std::string_view> TextOf(const Image& image, std::string& storage) {
  if (!image) return "";
  const std::optional<Encoding> encoding = DetectEncoding(*image);
  if (!encoding) return std::nullopt;
  const std::string_view bytes = *image;
  if (encoding->charset == Charset::kUtf8) return bytes;
  return storage = ToUtf8(bytes.substr(ByteOrderMarkSize(*encoding)), encoding->charset);
}

// Quoted as git does with core.quotePath off.
std::string Label(std::string_view prefix, std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  std::string escaped;
  for (const unsigned char c : path) {
    if (c < ' ' || c == 0x7f) {
      escaped += fmt::format("\\{:03o}", c);
      continue;
    }
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += static_cast<char>(c);
  }
  const std::string_view quote = escaped.size() == path.size() ? "" : "\"";
  return fmt::format("{0}{1}{2}{0}", quote, prefix, escaped);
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

// `source` is `file` itself, unless that was moved.
Status AppendDiff(const FileChange& source, const FileChange& file, std::string& out) {
  out += fmt::format("diff --git {} {}\n", Label("a/", source.path), Label("b/", file.path));
  if (&source != &file) {
    const bool same = source.before == file.after;
    out += fmt::format("{}rename from {}\nrename to {}\n", same ? "similarity index 100%\n" : "",
                       Label("", source.path), Label("", file.path));
    if (same) return OkStatus();
  } else if (!file.before || !file.after) {
    const bool executable = file.permissions && (file.permissions->mode & S_IXUSR) != 0;
    out += fmt::format("{} file mode {}\n", file.after ? "new" : "deleted",
                       executable ? "100755" : "100644");
  }
  const std::string from = source.before ? Label("a/", source.path) : "/dev/null";
  const std::string to = file.after ? Label("b/", file.path) : "/dev/null";
  std::string storage[2];
  const std::optional<std::string_view> before = TextOf(source.before, storage[0]);
  const std::optional<std::string_view> after = TextOf(file.after, storage[1]);
  if (!before || !after) {
    out += fmt::format("Binary files {} and {} differ\n", from, to);
    return OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string hunks, FormatHunks(*before, *after));
  // A tab tells `patch` where a name with spaces ends.
  const auto end = [](std::string_view name) { return name.find(' ') == name.npos ? "" : "\t"; };
  if (!hunks.empty()) out += fmt::format("--- {}{}\n+++ {}{}\n", from, end(from), to, end(to));
  out += hunks;
  return OkStatus();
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

StatusOr<LineCounts> CountLines(const Image& before, const Image& after) {
  std::string storage[2];
  const std::optional<std::string_view> old_text = TextOf(before, storage[0]);
  const std::optional<std::string_view> new_text = TextOf(after, storage[1]);
  LineCounts counts;
  if (!old_text || !new_text) return counts;
  ASSIGN_OR_RETURN(const std::vector<Hunk> hunks, DiffLines(*old_text, *new_text));
  for (const Hunk& hunk : hunks) {
    counts.added += hunk.after.size();
    counts.removed += hunk.before.size();
  }
  return counts;
}

StatusOr<std::string> UnifiedDiff(std::span<const FileChange> files) {
  std::map<std::string_view, const FileChange*> deleted;
  for (const FileChange& file : files) {
    if (!file.after) deleted[file.path] = &file;
  }
  std::map<const FileChange*, const FileChange*> sources;
  for (const FileChange& file : files) {
    if (file.before) continue;
    if (const auto source = deleted.extract(file.moved_from)) sources[&file] = source.mapped();
  }
  std::string diff;
  for (const FileChange& file : files) {
    if (!file.after && !deleted.contains(file.path)) continue;  // Shown where it went.
    const auto source = sources.find(&file);
    RETURN_IF_ERROR(AppendDiff(source == sources.end() ? file : *source->second, file, diff));
  }
  return diff;
}

}  // namespace tandem::editing
