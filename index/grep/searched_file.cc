#include "index/grep/searched_file.h"

#include <algorithm>

#include "index/lookup/symbol.h"
#include "index/query/lines.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

constexpr size_t kNone = std::string_view::npos;
// RE2 cannot be interrupted, so it is given about this much at a time.
constexpr size_t kWindowBytes = 128 << 10;
constexpr size_t kLongestShownLine = 240;
constexpr size_t kShownBeforeMatch = 80;

std::string Clip(std::string_view line, size_t match) {
  if (line.size() <= kLongestShownLine || match <= kShownBeforeMatch) {
    return Abbreviate(line, kLongestShownLine);
  }
  return "…" + Abbreviate(line.substr(CharacterStart(line, match - kShownBeforeMatch)),
                          kLongestShownLine);
}

std::string WithPlainBreaks(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t end = 0; (end = text.find('\r')) != kNone; text.remove_prefix(end + 1)) {
    plain += text.substr(0, end);
    if (!text.substr(end).starts_with("\r\n")) plain += '\n';
  }
  return std::move(plain += text);
}

// Makes runs of whole lines out of the pieces of a text.
class Windows {
 public:
  explicit Windows(PieceVisitor visit) : visit_(std::move(visit)) {}

  bool Feed(std::string_view piece) {
    return piece.find('\r') == kNone ? FeedPlain(piece) : FeedPlain(WithPlainBreaks(piece));
  }
  void Finish() {
    if (!unfinished_.empty()) visit_(unfinished_);
  }
  bool cut_a_line() const { return cut_a_line_; }

 private:
  bool FeedPlain(std::string_view piece) {
    if (!unfinished_.empty()) {
      const size_t end = piece.find('\n');
      Hold(piece.substr(0, end));
      if (end == kNone) return true;
      piece.remove_prefix(end + 1);
      if (!visit_(std::exchange(unfinished_, {}) + '\n')) return false;
    }
    for (size_t whole = piece.rfind('\n') + 1; whole > 0;) {
      const size_t size = piece.find('\n', std::min(whole - 1, kWindowBytes)) + 1;
      if (!visit_(piece.substr(0, size))) return false;
      piece.remove_prefix(size);
      whole -= size;
    }
    Hold(piece);
    return true;
  }

  void Hold(std::string_view part) {
    const size_t room = kMaxDocumentBytes - unfinished_.size();
    cut_a_line_ = cut_a_line_ || part.size() > room;
    unfinished_ += part.substr(0, room);
  }

  const PieceVisitor visit_;
  std::string unfinished_;
  bool cut_a_line_ = false;
};

// Visits the first match of each line that has one, until `visit` returns false.
template <class Visitor>
bool ForEachMatch(const LinePattern& pattern, std::string_view lines, const Visitor& visit) {
  for (size_t at = 0; (at = pattern.Find(lines, at)) != kNone; ++at) {
    if (!visit(at)) return false;
    at = std::min(lines.find('\n', at), lines.size());
  }
  return true;
}

}  // namespace

StatusOr<SearchedFile> SearchedFile::Open(const Snapshot& snapshot, const SnapshotFile& file,
                                          const Cancellation& stop) {
  SearchedFile searched = Of(
      [&](const PieceVisitor& visit) {
        return StreamFile(snapshot.root(), file.path, UINT64_MAX, stop, visit);
      },
      snapshot, file.path, stop);
  if (file.skip == Skip::kTooLarge && snapshot.BufferAt(file.path) == nullptr) return searched;
  StatusOr<DocumentPtr> document = snapshot.Load(file.path);
  if (document.ok()) {
    searched.document_ = *std::move(document);
  } else if (CodeOf(document.status()) != ErrorCode::kLimitExceeded) {
    return document.status();
  }
  return searched;
}

SearchedFile SearchedFile::Of(DocumentPtr document, const Snapshot& snapshot,
                              const Cancellation& stop) {
  SearchedFile searched(snapshot, document->path(), stop);
  searched.document_ = std::move(document);
  return searched;
}

SearchedFile SearchedFile::Of(TextStream stream, const Snapshot& snapshot, const std::string& path,
                              const Cancellation& stop) {
  SearchedFile searched(snapshot, path, stop);
  searched.stream_ = std::move(stream);
  return searched;
}

Status SearchedFile::ForEachWindow(const PieceVisitor& visit) const {
  bool going = true;
  bool stopped = false;
  Windows windows([&](std::string_view lines) {
    stopped = stop_.ShouldStop();
    return going = !stopped && visit(lines);
  });
  if (document_ != nullptr) {
    windows.Feed(document_->text());
  } else {
    RETURN_IF_ERROR(stream_([&](std::string_view piece) { return windows.Feed(piece); }));
  }
  if (going) windows.Finish();
  if (stopped) return Error(ErrorCode::kTimeout, "searching {} took too long", path_);
  if (!windows.cut_a_line()) return OkStatus();
  return Error(ErrorCode::kLimitExceeded, "all but the first {} of a line in {}",
               FormatSize(kMaxDocumentBytes), path_);
}

Status SearchedFile::Count(const LinePattern& pattern, uint64_t& count) const {
  return ForEachWindow([&](std::string_view lines) {
    return ForEachMatch(pattern, lines, [&](size_t /*at*/) {
      ++count;
      return true;
    });
  });
}

Status SearchedFile::Fetch(const LinePattern& pattern, uint64_t skip, uint64_t count,
                           uint64_t context, std::vector<GrepHit>& hits) const {
  uint64_t line = 0;
  Status outcome = ForEachWindow([&](std::string_view lines) {
    size_t counted = 0;
    const auto count_lines_to = [&](size_t end) {
      line += std::count(lines.begin() + counted, lines.begin() + end, '\n');
      counted = end;
    };
    const bool wants_more = ForEachMatch(pattern, lines, [&](size_t at) {
      if (skip > 0) {
        --skip;
        return true;
      }
      count_lines_to(at);
      const std::string_view text = LineAround(lines, at);
      const size_t column = lines.data() + at - text.data();
      hits.push_back({path_, line, Utf16Length(text.substr(0, column)), Clip(text, column)});
      return hits.size() < count;
    });
    if (wants_more) count_lines_to(lines.size());
    return wants_more;
  });
  if (hits.empty()) return outcome;
  if (context > 0) outcome.Update(AddContext(context, hits));
  AddEnclosing(hits);
  return outcome;
}

Status SearchedFile::AddContext(uint64_t context, std::vector<GrepHit>& hits) const {
  uint64_t line = 0;
  auto first_open = hits.begin();
  return ForEachWindow([&](std::string_view lines) {
    for (size_t at = 0; at < lines.size(); ++line) {
      while (first_open != hits.end() && first_open->line + context < line) ++first_open;
      if (first_open == hits.end()) return false;
      const std::string_view text = LineAround(lines, at);
      at += text.size() + 1;
      for (auto hit = first_open; hit != hits.end() && hit->line <= line + context; ++hit) {
        if (hit->line != line)
          (line < hit->line ? hit->before : hit->after).push_back(Clip(text, 0));
      }
    }
    return true;
  });
}

void SearchedFile::AddEnclosing(std::vector<GrepHit>& hits) const {
  if (document_ == nullptr || !IsCode(document_->language())) return;
  // A hit is worth showing even where its file cannot be parsed.
  const StatusOr<OutlinePtr> outline = snapshot_.OutlineOf(*document_, stop_);
  if (!outline.ok()) return;
  const LineIndex& lines = document_->lines();
  for (GrepHit& hit : hits) {
    // A match in the indentation is in whatever its line starts with.
    const size_t indentation = lines.LineText(hit.line).find_first_not_of(" \t");
    const size_t column = std::max(hit.column, indentation == kNone ? 0 : indentation);
    const std::optional<Symbol> symbol = EnclosingSymbol(
        {document_, *outline}, lines.OffsetOf(hit.line, column, ColumnUnit::kUtf16));
    if (symbol) hit.enclosing = Abbreviate(symbol->QualifiedName(), kLongestShownLine);
  }
}

}  // namespace tandem
