#include "editing/plan.h"

#include <algorithm>
#include <map>

#include "editing/diff.h"
#include "editing/matching/line.h"
#include "editing/step.h"
#include "protocol/base/file.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kMaxFailuresInFull = 3;

using Steps = std::vector<Step*>;

bool Moves(const Section& section) { return !section.move_to.empty(); }

bool EditsText(const Section& section) {
  if (section.remove) return false;
  const bool does_more = Moves(section) || (section.executable && !section.creates);
  return !does_more || !section.search.empty() || !section.replace.empty() ||
         !section.symbol.empty();
}

Status CheckForm(const Section& section) {
  const bool has_symbol = !section.symbol.empty();
  if (section.remove && (Moves(section) || has_symbol || !section.replace.empty())) {
    return Error(ErrorCode::kInvalidInput,
                 "delete removes the whole file, so it goes with neither moveTo, symbol nor "
                 "replace; to remove a part, replace that with nothing");
  }
  if (has_symbol && !section.search.empty()) {
    return Error(ErrorCode::kInvalidInput, "give either symbol or search, not both");
  }
  if (section.replace_all && section.search.empty()) {
    return Error(ErrorCode::kInvalidInput, "replaceAll needs a search text");
  }
  return OkStatus();
}

// Sections that disagree about what becomes of a file all fail, so that their order is no matter.
void FailContradictions(std::span<Step> steps) {
  for (Step& step : steps) {
    const Section& one = *step.section;
    if (!one.remove && !Moves(one)) continue;
    for (Step& other_step : steps) {
      const Section& other = *other_step.section;
      if (one.path == other.path) {
        if (one.remove && !other.remove) {
          Clash(step, other_step, "both delete and keep the file; drop one of them");
        } else if (Moves(one) && Moves(other) && one.move_to != other.move_to) {
          Clash(step, other_step, "move the file to two places; drop one of them");
        }
      } else if (Moves(one) && (one.move_to == other.path || one.move_to == other.move_to)) {
        Clash(step, other_step,
              fmt::format("both claim {}; a file moves to a free path, and is edited under its "
                          "old one",
                          one.move_to));
      }
    }
  }
}

StatusOr<Image> ReadEditable(const std::string& path, const FileReader& read) {
  RETURN_IF_ERROR(CheckEditable(path));
  ASSIGN_OR_RETURN(Image image, read(path));
  if (image) RETURN_IF_ERROR(CheckSize(path, image->size()));
  return image;
}

StatusOr<DecodedText> DecodeText(const Image& image) {
  std::optional<DecodedText> decoded = Decode(image.value_or(""));
  if (decoded) return *std::move(decoded);
  return Error(ErrorCode::kUnsupportedFormat, "the file is binary, and only text can be edited");
}

// Whether the file, and the destination of a move, are as the section takes them to be.
Status CheckPremises(const Section& section, const Image& before, const FileReader& read) {
  if (!before) {
    if (!EditsText(section) || Moves(section) || !section.symbol.empty()) {
      return Error(ErrorCode::kPathNotFound, "there is no such file; check the path");
    }
    if (section.search.empty()) return OkStatus();
    return Error(ErrorCode::kPathNotFound,
                 "there is no such file; check the path, or leave the search text empty to "
                 "create it");
  }
  if (section.remove && !section.search.empty()) {
    ASSIGN_OR_RETURN(const DecodedText decoded, DecodeText(before));
    return MatchWhole(section.search, Document(decoded.text));
  }
  if (!Moves(section)) return OkStatus();
  ASSIGN_OR_RETURN(const Image destination, ReadEditable(section.move_to, read));
  if (!destination) return OkStatus();
  return Error(ErrorCode::kConflict, "{} already exists; choose another path, or delete it first",
               section.move_to);
}

// The file's bytes after those of `edits` that apply.
StatusOr<Image> Edited(const std::string& path, const Image& before, const Steps& edits) {
  if (edits.empty()) return before;
  ASSIGN_OR_RETURN(const DecodedText decoded, DecodeText(before));
  const std::string text = ApplySteps(edits, decoded);
  if (std::ranges::none_of(edits, &Step::ok)) return before;
  ASSIGN_OR_RETURN(std::string bytes, Encode(text, decoded.encoding));
  RETURN_IF_ERROR(CheckSize(path, bytes.size()));
  return Image(std::move(bytes));
}

std::string NameSections(const std::vector<std::string>& numbers) {
  return (numbers.size() == 1 ? "section " : "sections ") + Join(numbers, ", ");
}

// Adds to `files` what `steps` make of `path`. A failure that it returns is that of them all.
Status PlanFile(const std::string& path, const Steps& steps, const FileReader& read,
                std::vector<FileChange>& files) {
  ASSIGN_OR_RETURN(Image before, ReadEditable(path, read));
  Steps edits;
  for (Step* step : steps) {
    if (step->ok()) step->Fail(CheckPremises(*step->section, before, read));
    if (step->ok() && EditsText(*step->section)) edits.push_back(step);
  }
  StatusOr<Image> edited = Edited(path, before, edits);
  for (Step* step : edits) step->Fail(edited.status());
  Image after = std::move(edited).value_or(before);

  std::string destination;
  std::optional<bool> executable;
  std::vector<std::string> numbers;
  for (Step* step : steps) {
    if (!step->ok()) continue;
    const Section& section = *step->section;
    Strategy& strategy = step->match.placement.strategy;
    if (!before) strategy = Strategy::kCreate;
    if (!EditsText(section)) strategy = Moves(section) ? Strategy::kMove : Strategy::kMode;
    if (section.remove) {
      strategy = Strategy::kDelete;
      after.reset();
    }
    if (Moves(section)) destination = section.move_to;
    if (section.executable) executable = section.executable;
    numbers.push_back(std::to_string(step->index + 1));
  }
  const std::string origin = NameSections(numbers);
  LineCounts lines;
  if (before != after) {
    ASSIGN_OR_RETURN(lines, CountLines(before, after));
  }
  if (!destination.empty()) {
    files.push_back({.path = path, .before = std::move(before), .origin = origin});
    files.push_back({.path = destination,
                     .after = std::move(after),
                     .lines = lines,
                     .moved_from = path,
                     .executable = executable,
                     .origin = origin});
  } else if (before != after || executable) {
    files.push_back({.path = path,
                     .before = std::move(before),
                     .after = std::move(after),
                     .lines = lines,
                     .executable = executable,
                     .origin = origin});
  }
  return OkStatus();
}

std::vector<FileChange> PlanFiles(const std::map<std::string, Steps>& by_path,
                                  const FileReader& read) {
  constexpr uint64_t kMostBytes = uint64_t{512} << 20;
  std::vector<FileChange> files;
  uint64_t bytes = 0;
  for (const auto& [path, steps] : by_path) {
    const size_t known = files.size();
    Status status = bytes > kMostBytes ? OkStatus() : PlanFile(path, steps, read, files);
    for (const FileChange& file : std::span(files).subspan(known))
      bytes += (file.before ? file.before->size() : 0) + (file.after ? file.after->size() : 0);
    if (bytes > kMostBytes) {
      files.resize(known);
      status =
          Error(ErrorCode::kLimitExceeded,
                "the files, before and after, are over the limit of {} in one call; split the edit",
                FormatSize(kMostBytes));
    }
    for (Step* step : steps) step->Fail(status);
  }
  return files;
}

// What would betray, in another section, that the text which `section` deletes is moving there:
// the symbol's own name, or the key of the longest line. Empty if it deletes no text.
std::string TraceOfDeleted(const Section& section) {
  if (!Trim(section.replace).empty() || !EditsText(section)) return "";
  std::string trace = section.symbol.substr(section.symbol.find_last_of(".:#") + 1);
  for (const Line& line : SplitLines(section.search)) {
    std::string key = KeyOf(line.body);
    if (key.size() > trace.size()) trace = std::move(key);
  }
  return trace;
}

// A section that failed may have been the new home of what another deletes. True if any is held.
bool HoldBackDeletions(std::span<Step> steps) {
  const auto failed = std::ranges::find_if_not(steps, &Step::ok);
  if (failed == steps.end()) return false;
  std::string unwritten;
  for (const Step& step : steps) {
    if (!step.ok()) AppendKey(step.section->replace, unwritten);
  }
  bool held = false;
  for (Step& step : steps) {
    if (!step.ok()) continue;
    const std::string trace = TraceOfDeleted(*step.section);
    if (!step.section->remove && (trace.empty() || unwritten.find(trace) == unwritten.npos))
      continue;
    step.Fail(Error(ErrorCode::kConflict,
                    "the deletion was held back, so that nothing is lost, because section {} "
                    "failed; send it again with that section",
                    failed->index + 1));
    held = true;
  }
  return held;
}

std::string Describe(const Step& step) {
  const std::string_view message = MessageOf(step.failure());
  if (step.clashes) return std::string(message);
  const std::string path = EscapeControls(step.section->path);
  if (message.starts_with(path + " "))
    return fmt::format("section {}: {}", step.index + 1, message);
  return fmt::format("section {} ({}): {}", step.index + 1, path, message);
}

// Names every step that failed, and has the code of the first.
Status Failures(std::span<const Step> steps) {
  const auto first = std::ranges::find_if_not(steps, &Step::ok);
  if (first == steps.end()) return OkStatus();
  std::vector<std::string> told;
  std::vector<std::string> others;
  for (const Step& step : steps) {
    if (step.ok()) continue;
    std::string description = Describe(step);
    if (std::ranges::find(told, description) != told.end()) continue;
    if (told.size() < kMaxFailuresInFull) {
      told.push_back(std::move(description));
    } else {
      others.push_back(std::to_string(step.index + 1));
    }
  }
  if (!others.empty()) told.push_back(NameSections(others) + " failed too");
  return MakeMultilineError(CodeOf(first->failure()), Join(told, "\n"));
}

}  // namespace

StatusOr<Plan> PlanEdit(std::span<const Section> sections, const FileReader& read, bool partial) {
  if (sections.empty()) {
    return Error(ErrorCode::kInvalidInput, "there is nothing to apply; give at least one section");
  }
  if (sections.size() > kMaxSections) {
    return Error(ErrorCode::kLimitExceeded,
                 "{} sections are over the limit of {} in one call; split the edit",
                 sections.size(), kMaxSections);
  }
  std::vector<Step> steps(sections.size());
  std::map<std::string, Steps> by_path;
  for (size_t i = 0; i < sections.size(); ++i) {
    steps[i] = {i, &sections[i]};
    steps[i].Fail(CheckForm(sections[i]));
    by_path[sections[i].path].push_back(&steps[i]);
  }
  FailContradictions(steps);

  Plan plan;
  plan.changes.files = PlanFiles(by_path, read);
  const Status failures = Failures(steps);
  if (partial && HoldBackDeletions(steps)) plan.changes.files = PlanFiles(by_path, read);
  if (!partial || std::ranges::none_of(steps, &Step::ok)) RETURN_IF_ERROR(failures);
  std::ranges::sort(plan.changes.files, {}, &FileChange::path);
  for (Step& step : steps) plan.sections.push_back(std::move(step.match.placement));
  return plan;
}

}  // namespace tandem::editing
