#include "server/operations/shell_problems.h"

#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "index/lookup/symbol.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "shell/failures/failures.h"
#include "shell/terminal/width.h"

namespace tandem {
namespace {

using shell::Counting;
using shell::Failure;
using shell::Spot;

constexpr size_t kMostProblems = 100;

int CellsOf(char32_t code) { return code < 0x80 ? 1 : shell::WidthOf(code); }

// The offset in `line` of a column that counts from 0.
size_t OffsetIn(std::string_view line, int64_t column, Counting counting) {
  size_t offset = 0;
  for (int64_t passed = 0; offset < line.size();) {
    const auto [code, size] = DecodeCharacter(line.substr(offset));
    switch (counting) {
      case Counting::kBytes:
        passed += size;
        break;
      case Counting::kUtf16:
        passed += size == 4 ? 2 : 1;
        break;
      case Counting::kCharacters:
        ++passed;
        break;
      case Counting::kCells:
        passed += code == '\t' ? 8 - passed % 8 : CellsOf(code);
        break;
    }
    if (passed > column) break;
    offset += size;
  }
  return offset;
}

size_t SharedLastParts(std::string_view a, std::string_view b) {
  size_t count = 0;
  for (; !a.empty() && NameOfFile(a) == NameOfFile(b); a = ParentOf(a), b = ParentOf(b)) ++count;
  return count;
}

bool IsInstalled(std::string_view path) {
  return std::ranges::any_of(Split(path, '/'), [](std::string_view part) {
    return part == "node_modules" || part == "site-packages" || part == "vendor";
  });
}

class Locator {
 public:
  Locator(Context& context, const std::vector<std::string>& folders)
      : context_(context), folders_(folders.rbegin(), folders.rend()) {
    folders_.push_back(context.workspace().root().path());
  }

  // At the innermost of its spots that is in the workspace's own code.
  std::optional<api::Problem> Locate(const Failure& failure) {
    for (const Spot& spot : failure.spots) {
      const StatusOr<std::string> path = Resolve(spot.path, failure);
      if (!path.ok() || (failure.spots.size() > 1 && IsInstalled(*path))) continue;
      const Outlined& file = Open(*path);
      if (file.document != nullptr && spot.line <= file.document->lines().line_count() + 1) {
        return ProblemAt(file, spot, failure);
      }
    }
    return {};
  }

 private:
  StatusOr<std::string> Resolve(const std::string& printed, const Failure& failure) {
    const auto under = [](const std::string& folder, const std::string& path) {
      return path.starts_with('/') ? path : JoinPath(folder, path);
    };
    if (printed.starts_with('/')) return context_.ResolvePath(printed);
    if (!failure.package.empty()) {
      if (const auto path = BySuffix(printed, failure.package)) return context_.ResolvePath(*path);
    }
    for (const std::string& entered : {failure.folder, std::string()}) {
      for (const std::string& folder : folders_) {
        const std::string path = under(under(folder, entered), printed);
        // One that is found outside the workspace is not to be taken for a namesake inside.
        if (access(path.c_str(), F_OK) == 0) return context_.ResolvePath(path);
      }
    }
    if (const auto path = BySuffix(printed, "")) return context_.ResolvePath(*path);
    return Error(ErrorCode::kPathNotFound, "{} was not found", printed);
  }

  // The only file whose path ends so or, given a Go package, whose folder is most like its name.
  std::optional<std::string> BySuffix(std::string_view suffix, std::string_view package) {
    while (suffix.starts_with("./") || suffix.starts_with("../")) {
      suffix.remove_prefix(suffix.find('/') + 1);
    }
    if (!by_name_) {
      by_name_.emplace();
      for (const SnapshotFile& file : context_.snapshot().Files("")) {
        (*by_name_)[std::string(NameOfFile(file.path))].push_back(file.path);
      }
    }
    const std::string ending = "/" + std::string(suffix);
    std::vector<std::string> best;
    size_t best_score = package.empty() ? 0 : 1;
    for (const std::string& path : (*by_name_)[std::string(NameOfFile(suffix))]) {
      const size_t score = SharedLastParts(ParentOf(path), package);
      if (score < best_score || (path != suffix && !path.ends_with(ending))) continue;
      if (score > best_score) best.clear();
      best_score = score;
      best.push_back(path);
    }
    return best.size() == 1 ? std::optional(best[0]) : std::nullopt;
  }

  // As it is on disk, since that is what the command saw. Either part may be null.
  const Outlined& Open(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    Outlined& file = entry->second;
    if (!is_new) return file;
    const Snapshot& snapshot = context_.snapshot();
    StatusOr<DocumentPtr> document =
        snapshot.BufferAt(path) == nullptr ? snapshot.Load(path) : FromDisk(path);
    if (!document.ok()) return file;
    file.document = *document;
    const StatusOr<OutlinePtr> outline = snapshot.OutlineOf(**document, context_.stop());
    if (outline.ok()) file.outline = *outline;
    return file;
  }

  StatusOr<DocumentPtr> FromDisk(const std::string& path) const {
    ASSIGN_OR_RETURN(FileBytes file,
                     ReadFile(context_.workspace().root().Absolute(path), kMaxDocumentBytes));
    return Document::FromBytes(path, std::move(file.bytes));
  }

  static int64_t LineOfTest(const Outlined& file, const std::string& name) {
    for (size_t index = 0; file.outline && index < file.outline->definitions.size(); ++index) {
      const Symbol symbol{file, index};
      if (symbol.QualifiedName() == name) return symbol.Line() + 1;
    }
    return 1;
  }

  static api::Problem ProblemAt(const Outlined& file, const Spot& spot, const Failure& failure) {
    api::Problem problem{.file = file.document->path(),
                         .line = spot.line > 0 ? spot.line : LineOfTest(file, failure.test),
                         .severity = failure.severity,
                         .message = failure.message,
                         .source = failure.source};
    const LineIndex& lines = file.document->lines();
    const std::string_view text = lines.LineText(problem.line - 1);
    size_t offset = std::min(text.find_first_not_of(" \t"), text.size());
    if (spot.column > 0) {
      offset = OffsetIn(text, spot.column - 1, failure.counting);
      problem.column = Utf16Length(text.substr(0, offset));
    }
    if (file.outline == nullptr) return problem;
    const auto symbol = EnclosingSymbol(file, lines.LineStart(problem.line - 1) + offset);
    if (symbol) problem.enclosing = symbol->QualifiedName();
    return problem;
  }

  Context& context_;
  // The likeliest first.
  std::vector<std::string> folders_;
  std::optional<std::map<std::string, std::vector<std::string>>> by_name_;
  std::map<std::string, Outlined> files_;
};

}  // namespace

std::vector<api::Problem> ProblemsIn(Context& context, std::string_view output,
                                     const std::vector<std::string>& folders) {
  std::vector<Failure> failures = shell::FailuresIn(output);
  std::ranges::stable_sort(failures, {}, &Failure::severity);
  Locator locator(context, folders);
  std::vector<api::Problem> problems;
  for (const Failure& failure : failures) {
    if (problems.size() == kMostProblems) break;
    std::optional<api::Problem> found = locator.Locate(failure);
    const auto is_same = [&](const api::Problem& other) {
      return std::tie(other.file, other.line, other.column, other.message) ==
             std::tie(found->file, found->line, found->column, found->message);
    };
    if (found && std::ranges::none_of(problems, is_same)) problems.push_back(std::move(*found));
  }
  return problems;
}

}  // namespace tandem
