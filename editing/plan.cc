#include "editing/plan.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "editing/diff.h"
#include "editing/match.h"
#include "protocol/base/encoding.h"

namespace tandem::editing {
namespace {

// A section, with its place in the call.
struct Step {
  size_t index;
  const Section* section;
  Match match;
};

Status Blame(const Step& step, const Status& status) {
  return WithContext(status, fmt::format("section {} ({})", step.index + 1, step.section->path));
}

StatusOr<Image> ReadEditable(const std::string& path, const FileReader& read) {
  RETURN_IF_ERROR(CheckEditable(path));
  ASSIGN_OR_RETURN(Image image, read(path));
  if (image) RETURN_IF_ERROR(CheckSize(path, image->size()));
  return image;
}

Status Place(Step& step, const Document& document, Encoding encoding, bool exists) {
  if (!exists && !step.section->search.empty()) {
    return Error(ErrorCode::kPathNotFound,
                 "there is no such file; check the path, or leave the search text empty to "
                 "create it");
  }
  ASSIGN_OR_RETURN(step.match, Locate(*step.section, document));
  if (!exists) step.match.placement.strategy = Strategy::kCreate;
  // Tried here, where the failure can name its section.
  return Encode(step.match.replacement, encoding).status();
}

// `steps` are sorted. Two insertions at one place overlap too: either could come first.
Status CheckDisjoint(std::span<const Step> steps) {
  for (size_t i = 1; i < steps.size(); ++i) {
    const Step& first = steps[i - 1];
    const Step& second = steps[i];
    if (second.match.range.begin < first.match.range.end ||
        second.match.range == first.match.range) {
      return Error(ErrorCode::kConflict,
                   "sections {} and {} ({}) overlap on line {}; make them one section",
                   std::min(first.index, second.index) + 1, std::max(first.index, second.index) + 1,
                   first.section->path, second.match.placement.start_line);
    }
  }
  return OkStatus();
}

std::string Splice(std::string_view text, std::span<const Step> steps) {
  std::string spliced;
  uint32_t copied = 0;
  for (const Step& step : steps) {
    if (text.empty() && !spliced.empty() && !spliced.ends_with('\n')) spliced += '\n';
    spliced += ByteRange{copied, step.match.range.begin}.In(text);
    spliced += step.match.replacement;
    copied = step.match.range.end;
  }
  spliced += text.substr(copied);
  return spliced;
}

// Fills in the match of each step.
StatusOr<FileChange> PlanFile(const std::string& path, std::vector<Step>& steps,
                              const FileReader& read) {
  StatusOr<Image> before = ReadEditable(path, read);
  if (!before.ok()) {
    return WithContext(before.status(), fmt::format("section {}", steps[0].index + 1));
  }
  const std::optional<DecodedText> decoded = Decode(before->value_or(""));
  if (!decoded) {
    return Blame(steps[0], Error(ErrorCode::kUnsupportedFormat,
                                 "the file is binary, and only text can be edited"));
  }
  const Document document(decoded->text);
  for (Step& step : steps) {
    RETURN_IF_ERROR(Blame(step, Place(step, document, decoded->encoding, before->has_value())));
  }
  std::ranges::sort(steps, {}, [](const Step& step) {
    const ByteRange range = step.match.range;
    return std::tuple(range.begin, range.end, step.section->start_line, step.index);
  });
  if (!decoded->text.empty()) RETURN_IF_ERROR(CheckDisjoint(steps));

  FileChange change{.path = path, .before = *std::move(before)};
  ASSIGN_OR_RETURN(change.after, Encode(Splice(decoded->text, steps), decoded->encoding));
  RETURN_IF_ERROR(CheckSize(path, change.after->size()));
  ASSIGN_OR_RETURN(change.lines, CountLines(change.before, change.after));
  return change;
}

}  // namespace

StatusOr<Plan> PlanEdit(std::span<const Section> sections, const FileReader& read) {
  if (sections.empty()) {
    return Error(ErrorCode::kInvalidInput, "there is nothing to apply; give at least one section");
  }
  if (sections.size() > kMaxSections) {
    return Error(ErrorCode::kLimitExceeded,
                 "{} sections are over the limit of {} in one call; split the edit",
                 sections.size(), kMaxSections);
  }
  std::map<std::string, std::vector<Step>> by_path;
  for (size_t i = 0; i < sections.size(); ++i) {
    by_path[sections[i].path].push_back({i, &sections[i]});
  }
  Plan plan;
  plan.sections.resize(sections.size());
  for (auto& [path, steps] : by_path) {
    ASSIGN_OR_RETURN(FileChange change, PlanFile(path, steps, read));
    for (const Step& step : steps) plan.sections[step.index] = step.match.placement;
    if (change.before != change.after) plan.changes.files.push_back(std::move(change));
  }
  return plan;
}

}  // namespace tandem::editing
