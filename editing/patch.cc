#include "editing/patch.h"

#include <algorithm>
#include <utility>

#include "editing/patch/header.h"
#include "editing/patch/hunk.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

// What a line that belongs to no header and no hunk is among.
enum class Surroundings {
  kProse,    // May have lists and rules.
  kMessage,  // A commit's or a mail's, which may hold anything.
  kDiff,     // Here a line with `-` or `+` is a change that has lost its hunk.
};

bool IsChange(std::string_view line) { return line.starts_with('-') || line.starts_with('+'); }

bool IsListItemOrRule(std::string_view line) {
  return line.starts_with("---") || (line.size() > 2 && line[1] == ' ' && line[2] != ' ');
}

bool StartsMessage(std::string_view line) {
  constexpr size_t kHashDigits = 40;
  if (!line.starts_with("From ") && !line.starts_with("commit ")) return false;
  const std::string_view hash = line.substr(line.find(' ') + 1, kHashDigits);
  return hash.size() == kHashDigits && hash.find_first_not_of("0123456789abcdef") == hash.npos;
}

// Empty unless `line` stands for a change that cannot be made.
std::string_view WhyUnsupported(std::string_view line) {
  if (line == "GIT binary patch" || (line.starts_with("Binary files ") && line.ends_with("differ")))
    return "binary files cannot be patched; use git apply";
  if (line.starts_with("@@@") || line.starts_with("diff --cc ") ||
      line.starts_with("diff --combined ")) {
    return "this is the combined diff of a merge; take the diff against one parent";
  }
  if (line.starts_with("Only in ") && line.find(": ") != std::string_view::npos)
    return "the patch lacks this file's text; make it with diff -N, or leave this line out";
  if (line == "***************" || (line.starts_with("*** ") && line.find(" File: ") != line.npos))
    return "this is not a unified diff; name each file with `--- a/PATH` and `+++ b/PATH`";
  return {};
}

class PatchReader {
 public:
  PatchReader(std::string_view patch, std::string_view default_path)
      : lines_(patch), default_path_(default_path), is_coloured_(Holds(patch, "\x1b[")) {}

  StatusOr<std::vector<Section>> Read() && {
    while (at_ < lines_.size()) RETURN_IF_ERROR(ReadNext());
    RETURN_IF_ERROR(FinishFile());
    if (sections_.empty()) {
      if (is_coloured_) {
        return Error(ErrorCode::kInvalidInput,
                     "the patch has a terminal's colour codes; make it with `git diff --no-color`");
      }
      return Error(ErrorCode::kInvalidInput,
                   "the patch has no hunks; a unified diff has `--- a/PATH`, `+++ b/PATH`, `@@`, "
                   "and then lines that start with a space, `-` or `+`");
    }
    return std::move(sections_);
  }

 private:
  Status ReadNext() {
    const std::string_view line = lines_[at_];
    if (const std::string_view why = WhyUnsupported(line); !why.empty()) {
      return lines_.Blame(at_, MakeError(ErrorCode::kUnsupportedFormat, why));
    }
    if (line.starts_with("diff --git ") || lines_.IsNamePair(at_)) return ReadHeader();
    if (line.starts_with("@@") && surroundings_ != Surroundings::kMessage) return AddHunk();
    return SkipLine();
  }

  Status ReadHeader() {
    constexpr std::string_view kGit = "diff --git ";
    RETURN_IF_ERROR(FinishFile());
    surroundings_ = Surroundings::kDiff;
    PatchHeader& header = header_.emplace(PatchHeader{.line = at_});
    if (lines_[at_].starts_with(kGit)) {
      header.git_names = lines_[at_].substr(kGit.size());
      for (++at_;; ++at_) {
        const StatusOr<bool> taken = header.ReadExtended(lines_[at_]);
        if (!taken.ok()) return lines_.Blame(at_, taken.status());
        if (!*taken) break;
      }
    }
    if (!lines_.IsNamePair(at_)) return OkStatus();
    header.old_name = lines_[at_++].substr(4);
    header.new_name = lines_[at_++].substr(4);
    const bool lacks_hunk_line = IsChange(lines_[at_]) || lines_[at_].starts_with(' ');
    return lacks_hunk_line ? AddHunk() : OkStatus();
  }

  Status AddHunk() {
    ASSIGN_OR_RETURN(PatchHunk hunk, ReadHunk(lines_, at_));
    at_ = hunk.end;
    surroundings_ = Surroundings::kDiff;
    if (hunk.changes) {
      hunks_.push_back(std::move(hunk));
    } else if (!hunk.before.empty()) {
      return lines_.Invalid(hunk.line, "this hunk changes nothing; mark lines with `-` and `+`");
    }
    return OkStatus();
  }

  Status SkipLine() {
    const std::string_view line = lines_[at_];
    const bool is_signature = (line == "-- " || line == "--") && !hunks_.empty();
    if (StartsMessage(line)) {
      RETURN_IF_ERROR(FinishFile());
      surroundings_ = Surroundings::kMessage;
    } else if (is_signature) {
      surroundings_ = Surroundings::kMessage;
    } else if (lines_.IsFence(at_) && surroundings_ != Surroundings::kMessage) {
      const bool opens_diff = line.ends_with("diff") || line.ends_with("patch");
      surroundings_ = opens_diff ? Surroundings::kDiff : Surroundings::kProse;
    } else if (IsChange(line) && surroundings_ != Surroundings::kMessage &&
               (surroundings_ == Surroundings::kDiff || !IsListItemOrRule(line))) {
      return lines_.Invalid(at_,
                            "this change is in no hunk; a hunk starts with `@@`, and ends at the "
                            "first line that does not start with a space, `-` or `+`");
    } else if (line.starts_with("@@") && !hunks_.empty()) {
      return lines_.Invalid(at_, "this hunk follows the end of a commit; name its file above it");
    } else if (surroundings_ != Surroundings::kMessage &&
               (line.starts_with("rename from ") || line.starts_with("old mode "))) {
      return lines_.Invalid(at_, "this must be right below a `diff --git` line");
    }
    ++at_;
    return OkStatus();
  }

  Status FinishFile() {
    if (!header_ && hunks_.empty()) return OkStatus();
    const PatchHeader header = header_ ? *header_ : PatchHeader{.line = hunks_[0].line};
    header_.reset();
    std::vector<PatchHunk> hunks = std::exchange(hunks_, {});
    const StatusOr<PatchTarget> target = TargetOf(header, default_path_);
    if (!target.ok()) return lines_.Blame(header.line, target.status());

    const bool is_emptied = hunks.size() == 1 && hunks[0].after.empty();
    if (target->created || target->deleted || (target->may_be_deleted && is_emptied)) {
      return AddWholeFile(*target, hunks, header.executable);
    }
    const bool does_more = !target->move_to.empty() || header.executable;
    if (hunks.empty() && !does_more) {
      return lines_.Invalid(header.line, "no hunk follows this header");
    }
    for (PatchHunk& hunk : hunks) RETURN_IF_ERROR(AddEdit(target->path, std::move(hunk)));
    if (does_more) {
      sections_.push_back(
          {.path = target->path, .move_to = target->move_to, .executable = header.executable});
    }
    return OkStatus();
  }

  Status AddWholeFile(const PatchTarget& target, const std::vector<PatchHunk>& hunks,
                      std::optional<bool> executable) {
    Section section = {.path = target.path,
                       .remove = !target.created,
                       .whole_lines = true,
                       .creates = target.created,
                       .executable = target.created ? executable : std::nullopt};
    for (const PatchHunk& hunk : hunks) {
      // Blank lines that have lost their mark were read as context.
      if (!Trim(target.created ? hunk.before : hunk.after).empty()) {
        return lines_.Invalid(hunk.line, target.created
                                             ? "each line of a new file must start with `+`"
                                             : "each line of a deleted file must start with `-`");
      }
      if (target.created) section.replace += hunk.after;
      if (!target.created) section.search += hunk.before;
    }
    sections_.push_back(std::move(section));
    return OkStatus();
  }

  Status AddEdit(const std::string& path, PatchHunk hunk) {
    Section section = {.path = path,
                       .search = std::move(hunk.before),
                       .replace = std::move(hunk.after),
                       .whole_lines = true};
    if (!section.search.empty()) {
      if (hunk.old_start > 0) section.start_line = hunk.old_start;
    } else if (hunk.old_start && hunk.says_insertion) {
      section.start_line = *hunk.old_start + 1;
    } else {
      return lines_.Invalid(hunk.line,
                            "nothing says where these lines go; add lines of context, or write "
                            "`@@ -N,0 +M,K @@` to insert after line N");
    }
    sections_.push_back(std::move(section));
    return OkStatus();
  }

  const PatchLines lines_;
  const std::string_view default_path_;
  const bool is_coloured_;
  size_t at_ = 0;
  Surroundings surroundings_ = Surroundings::kProse;
  // Of the file being read.
  std::optional<PatchHeader> header_;
  std::vector<PatchHunk> hunks_;
  std::vector<Section> sections_;
};

}  // namespace

StatusOr<std::vector<Section>> ParsePatch(std::string_view patch, std::string_view default_path) {
  return PatchReader(patch, default_path).Read();
}

}  // namespace tandem::editing
