#include "index/diagnostics/diagnostic_diff.h"

#include <functional>
#include <map>

#include "index/files/line_diff.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

enum class Side { kBefore, kAfter };

// Two problems are the same if their keys are.
using KeyOf = std::function<std::string(size_t file, Side side, const Diagnostic& diagnostic)>;

void CancelByKey(std::span<DiagnosedRewrite> files, bool by_code, const KeyOf& key_of) {
  const auto key = [&](size_t file, Side side, const Diagnostic& diagnostic) {
    return fmt::format("{}\n{}\n{}", static_cast<int>(diagnostic.severity),
                       by_code && !diagnostic.code.empty() ? diagnostic.code : diagnostic.message,
                       key_of(file, side, diagnostic));
  };
  std::map<std::string, size_t> unmatched;
  std::map<std::string, size_t> matched;
  const auto take = [](size_t& count) { return count > 0 && (--count, true); };
  for (size_t i = 0; i < files.size(); ++i) {
    for (const Diagnostic& old : files[i].found_before) ++unmatched[key(i, Side::kBefore, old)];
  }
  for (size_t i = 0; i < files.size(); ++i) {
    std::erase_if(files[i].found_after, [&](const Diagnostic& now) {
      const std::string same = key(i, Side::kAfter, now);
      return take(unmatched[same]) && ++matched[same] > 0;
    });
  }
  for (size_t i = 0; i < files.size(); ++i) {
    std::erase_if(files[i].found_before,
                  [&](const Diagnostic& old) { return take(matched[key(i, Side::kBefore, old)]); });
  }
}

// The same for a line in both texts, and for all the lines of one hunk.
std::string PlaceOf(uint32_t line, Side side, std::span<const git::Hunk> hunks) {
  int64_t shift = 0;
  for (size_t i = 0; i < hunks.size(); ++i) {
    const git::LineSpan lines = side == Side::kBefore ? hunks[i].before : hunks[i].after;
    if (line < lines.begin) break;
    if (line < lines.end) return fmt::format("hunk {}", i);
    if (side == Side::kBefore) shift = int64_t{hunks[i].after.end} - hunks[i].before.end;
  }
  return std::to_string(line + shift);
}

}  // namespace

void CancelOut(std::span<DiagnosedRewrite> files) {
  std::vector<std::vector<git::Hunk>> hunks(files.size());
  for (size_t i = 0; i < files.size(); ++i) {
    const DiagnosedRewrite& file = files[i];
    if (file.found_before.empty() || file.found_after.empty() || file.before == file.after)
      continue;
    hunks[i] = git::DiffEditorLines(file.before->text(), file.after->text()).value_or(hunks[i]);
  }
  const auto by_place = [&](size_t file, Side side, const Diagnostic& diagnostic) {
    return fmt::format("{} {}", file, PlaceOf(diagnostic.range.start.line, side, hunks[file]));
  };
  const auto by_text = [&](size_t file, Side side, const Diagnostic& diagnostic) {
    const DocumentPtr& document = side == Side::kBefore ? files[file].before : files[file].after;
    return CollapseSpace(document->lines().LineText(diagnostic.range.start.line));
  };
  const auto by_both = [&](size_t file, Side side, const Diagnostic& diagnostic) {
    return fmt::format("{} {} {}", by_place(file, side, diagnostic), diagnostic.range.start.utf8,
                       by_text(file, side, diagnostic));
  };
  CancelByKey(files, /*by_code=*/false, by_both);
  CancelByKey(files, /*by_code=*/false, by_text);
  CancelByKey(files, /*by_code=*/false, by_place);
  // A message may spell out a type, which the edit has changed.
  CancelByKey(files, /*by_code=*/true, by_both);
}

}  // namespace tandem
