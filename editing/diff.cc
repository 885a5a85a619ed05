#include "editing/diff.h"

#include <algorithm>
#include <map>

#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// Nothing for a binary. UTF-8 keeps its byte order mark, which `git apply` has to find.
std::optional<std::string_view> TextOf(const Image& image, std::string& storage) {
  if (!image) return "";
  const std::optional<Encoding> encoding = DetectEncoding(*image);
  if (!encoding) return std::nullopt;
  const std::string_view bytes = *image;
  if (encoding->charset == Charset::kUtf8) return bytes;
  return storage = ToUtf8(bytes.substr(ByteOrderMarkSize(*encoding)), encoding->charset);
}

// Quoted as git does: with core.quotePath off, unless the path has what cannot be shown.
std::string Label(std::string_view prefix, std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  const bool is_text = EscapeControls(path) == path;
  std::string escaped;
  for (const unsigned char c : path) {
    if (!is_text && (c < ' ' || c >= 0x7f)) {
      escaped += fmt::format("\\{:03o}", c);
      continue;
    }
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += static_cast<char>(c);
  }
  // Unlike git's, also where a reader could take a space of the name's for padding.
  const std::string_view quote = escaped == Trim(path) ? "" : "\"";
  return fmt::format("{0}{1}{2}{0}", quote, prefix, escaped);
}

// `source` is `file` itself, unless that was moved.
Status AppendDiff(const FileChange& source, const FileChange& file, std::string& out) {
  out += fmt::format("diff --git {} {}\n", Label("a/", source.path), Label("b/", file.path));
  const auto mode = [](bool executable) { return executable ? "100755" : "100644"; };
  if (file.executable && source.before) {
    out +=
        fmt::format("old mode {}\nnew mode {}\n", mode(!*file.executable), mode(*file.executable));
  }
  if (&source != &file) {
    const bool same = source.before == file.after;
    out += fmt::format("{}rename from {}\nrename to {}\n", same ? "similarity index 100%\n" : "",
                       Label("", source.path), Label("", file.path));
    if (same) return OkStatus();
  } else if (!file.before || !file.after) {
    const bool executable =
        file.executable.value_or(file.permissions && file.permissions->executable());
    out += fmt::format("{} file mode {}\n", file.after ? "new" : "deleted", mode(executable));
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
  ASSIGN_OR_RETURN(const std::string hunks, git::FormatHunks(*before, *after));
  // A tab tells `patch` where a name with spaces ends.
  const auto end = [](std::string_view name) { return name.find(' ') == name.npos ? "" : "\t"; };
  if (!hunks.empty()) out += fmt::format("--- {}{}\n+++ {}{}\n", from, end(from), to, end(to));
  out += hunks;
  return OkStatus();
}

}  // namespace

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
