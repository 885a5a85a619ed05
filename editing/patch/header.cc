#include "editing/patch/header.h"

#include <algorithm>
#include <utility>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr std::string_view kNoFile = "/dev/null";

struct Name {
  std::string path;
  std::string_view rest;  // A timestamp, or the second name of two.
};

// Undoes git's quoting, which is C's.
StatusOr<Name> ReadQuoted(std::string_view text) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  std::string path;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') return Name{std::move(path), Trim(text.substr(i + 1))};
    if (text[i] != '\\' || i + 1 == text.size()) {
      path += text[i];
    } else if (const std::string_view code = text.substr(++i, 3);
               code.size() == 3 && std::ranges::all_of(code, IsDigit)) {
      path += static_cast<char>((code[0] - '0') * 64 + (code[1] - '0') * 8 + (code[2] - '0'));
      i += 2;
    } else {
      const size_t letter = kLetters.find(text[i]);
      path += letter == std::string_view::npos ? text[i] : kControls[letter];
    }
  }
  return Error(ErrorCode::kInvalidInput, "the quote around a path is not closed");
}

StatusOr<Name> ReadName(std::string_view text) {
  if (Trim(text).starts_with('"')) return ReadQuoted(Trim(text));
  // git closes a name with a tab, so that spaces at its end are kept.
  if (!Trim(text).empty() && text.find('\t') == text.size() - 1) {
    text.remove_suffix(1);
    return Name{std::string(text.substr(text.find_first_not_of(' ')))};
  }
  text = Trim(text);
  const size_t tab = std::min(text.size(), text.find('\t'));
  return Name{std::string(Trim(text.substr(0, tab))), Trim(text.substr(tab))};
}

// Paths may hold spaces, but except in a rename the two are equally long.
StatusOr<std::pair<Name, Name>> ReadGitNames(std::string_view names) {
  names = Trim(names);
  size_t gap = names.size() / 2;
  if (names.empty() || names[gap] != ' ') gap = std::min(names.find(" b/"), names.find(" \"b/"));
  if (gap == std::string_view::npos) return std::pair<Name, Name>();
  ASSIGN_OR_RETURN(Name before, ReadName(names.substr(0, gap)));
  ASSIGN_OR_RETURN(Name after, ReadName(names.substr(gap)));
  return std::pair(std::move(before), std::move(after));
}

std::string BelowTopFolder(const std::string& path) { return path.substr(path.find('/') + 1); }

bool IsCopyOf(std::string_view copy, std::string_view path) {
  if (!copy.starts_with(path)) return false;
  const std::string_view suffix = copy.substr(path.size());
  return suffix == ".orig" || suffix == ".bak" || suffix == ".old" || suffix == ".new" ||
         suffix == "~";
}

}  // namespace

StatusOr<bool> PatchHeader::ReadExtended(std::string_view text) {
  const auto take = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text = Trim(text.substr(prefix.size()));
    return found;
  };
  if (take("copy from ") || take("copy to ")) {
    return Error(ErrorCode::kUnsupportedFormat,
                 "copies are not supported; give the copy as a new file, with all of its text");
  }
  if (take("rename from ")) {
    rename_from = text;
    return true;
  }
  if (take("rename to ")) {
    rename_to = text;
    return true;
  }
  if (take("new file mode ")) {
    created = true;
    if (text == "100755") executable = true;
  } else if (take("new mode ")) {
    executable = text == "100755";
    if (text != "100755" && text != "100644") {
      return Error(ErrorCode::kUnsupportedFormat, "a mode must be 100644 or 100755; run chmod");
    }
  } else if (take("deleted file mode ")) {
    deleted = true;
  } else if (!take("index ") && !take("old mode ")) {
    return take("similarity index ") || take("dissimilarity index ");
  }
  const std::string_view mode = text.substr(text.rfind(' ') + 1);
  if (mode == "120000" || mode == "160000") {
    return Error(ErrorCode::kUnsupportedFormat,
                 "symbolic links and submodules cannot be patched; use git apply");
  }
  return true;
}

StatusOr<PatchTarget> TargetOf(const PatchHeader& header, std::string_view default_path) {
  if (!header.rename_from.empty() || !header.rename_to.empty()) {
    ASSIGN_OR_RETURN(Name from, ReadName(header.rename_from));
    ASSIGN_OR_RETURN(Name to, ReadName(header.rename_to));
    if (from.path.empty() || to.path.empty())
      return Error(ErrorCode::kInvalidInput, "a rename needs both `rename from` and `rename to`");
    return PatchTarget{std::move(from.path), std::move(to.path)};
  }

  ASSIGN_OR_RETURN(const auto git, ReadGitNames(header.git_names));
  auto [before, after] = git;
  if (header.old_name && header.new_name) {
    ASSIGN_OR_RETURN(before, ReadName(*header.old_name));
    ASSIGN_OR_RETURN(after, ReadName(*header.new_name));
  }
  PatchTarget target = {.created = header.created || before.path == kNoFile,
                        .deleted = header.deleted || after.path == kNoFile,
                        .may_be_deleted = after.rest.starts_with("1970-01-01") ||
                                          after.rest.starts_with("1969-12-31")};
  if (target.created && target.deleted) {
    return Error(ErrorCode::kInvalidInput, "the file is said to be both new and deleted");
  }
  // The side that has no file is named as it would be if it had one.
  if (before.path == kNoFile) {
    before.path = after.path.starts_with("b/") ? "a/" + after.path.substr(2) : after.path;
    if (git.second.path == after.path) before.path = git.first.path;
  } else if (after.path == kNoFile) {
    after.path = before.path.starts_with("a/") ? "b/" + before.path.substr(2) : before.path;
    if (git.first.path == before.path) after.path = git.second.path;
  }

  const bool prefixed = before.path.starts_with("a/") && after.path.starts_with("b/");
  // Two trees that a program compared, whatever it called them.
  const bool by_program = !header.git_names.empty() || !after.rest.empty();
  if (prefixed || (by_program && before.path != after.path &&
                   BelowTopFolder(before.path) == BelowTopFolder(after.path))) {
    before.path = BelowTopFolder(before.path);
    after.path = BelowTopFolder(after.path);
  }
  if (before.path == after.path || IsCopyOf(after.path, before.path)) {
    target.path = before.path.empty() ? std::string(default_path) : before.path;
  } else if (IsCopyOf(before.path, after.path)) {
    target.path = after.path;
  } else if (prefixed && !target.created && !target.deleted) {
    target.path = before.path;
    target.move_to = after.path;
  } else if (!default_path.empty()) {
    target.path = default_path;
  } else {
    return Error(ErrorCode::kInvalidInput,
                 "the header names two files, {} and {}; name one twice, or write a/OLD and b/NEW "
                 "for a rename",
                 Abbreviate(before.path, 200), Abbreviate(after.path, 200));
  }
  if (target.path.empty()) {
    return Error(ErrorCode::kInvalidInput,
                 "no file is named; put `--- a/PATH` and `+++ b/PATH` above the hunk, or give "
                 "filePath");
  }
  return target;
}

}  // namespace tandem::editing
