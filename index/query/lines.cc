#include "index/query/lines.h"

#include <algorithm>

#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {
namespace {

constexpr size_t kChunkBytes = 1 << 20;
// Enough to find the start of a character that a limit falls inside.
constexpr size_t kCharacterSlack = 4;

// Counts the lines of a text that comes in pieces, and keeps those that were asked for.
class LineCollector {
 public:
  explicit LineCollector(const LineRequest& request) : request_(request) {}

  void Feed(std::string_view text) {
    const bool has_returns = text.find('\r') != std::string_view::npos;
    while (!text.empty()) {
      if (std::exchange(after_return_, false) && text.front() == '\n') {
        text.remove_prefix(1);
        continue;
      }
      const size_t end = has_returns ? text.find_first_of("\r\n") : text.find('\n');
      Append(text.substr(0, end));
      if (end == std::string_view::npos) return;
      after_return_ = text[end] == '\r';
      text.remove_prefix(end + 1);
      EndLine();
    }
  }

  Lines Finish() && {
    if (line_bytes_ > 0) EndLine();
    return std::move(result_);
  }

 private:
  bool Wanted() const {
    return !full_ && result_.total >= request_.first && result_.total <= request_.last;
  }

  void Append(std::string_view part) {
    const uint64_t before = std::exchange(line_bytes_, line_bytes_ + part.size());
    if (!Wanted()) return;
    if (result_.lines.empty() && before < request_.offset) {
      part.remove_prefix(std::min<uint64_t>(part.size(), request_.offset - before));
    }
    if (line_.size() <= request_.max_bytes) {
      const uint64_t room = std::min<uint64_t>(part.size(), request_.max_bytes - line_.size());
      line_ += part.substr(0, room + kCharacterSlack);
    }
  }

  void EndLine() {
    if (Wanted()) {
      kept_bytes_ += line_.size() + 1;
      full_ = kept_bytes_ - 1 > request_.max_bytes;
      if (full_ && result_.lines.empty()) {
        line_.erase(CharacterStart(line_, request_.max_bytes));
        result_.ends_mid_line = true;
      }
      if (!full_ || result_.lines.empty()) result_.lines.push_back(std::move(line_));
      line_.clear();
    }
    line_bytes_ = 0;
    ++result_.total;
  }

  const LineRequest request_;
  Lines result_;
  std::string line_;
  uint64_t line_bytes_ = 0;
  uint64_t kept_bytes_ = 0;
  bool full_ = false;
  bool after_return_ = false;
};

// How much of a chunk to take, so as to end neither inside a character nor after a CR.
size_t CleanEnd(std::string_view chunk, Charset charset) {
  if (chunk.size() < kChunkBytes) return chunk.size();
  if (charset == Charset::kUtf16Le || charset == Charset::kUtf16Be) {
    const bool little = charset == Charset::kUtf16Le;
    const char high = chunk[chunk.size() - (little ? 1 : 2)];
    const char low = chunk[chunk.size() - (little ? 2 : 1)];
    return chunk.size() - ((high & 0xfc) == 0xd8 || (high == 0 && low == '\r') ? 2 : 0);
  }
  const size_t end = CharacterStart(chunk, chunk.size() - kCharacterSlack);
  return end - (chunk.substr(end - 1).starts_with("\r\n") ? 1 : 0);
}

}  // namespace

Status StreamFile(const Root& root, const std::string& path, uint64_t max_bytes,
                  const Cancellation& stop, const PieceVisitor& visit) {
  ASSIGN_OR_RETURN(const OpenFile file, OpenRegularFile(root.Absolute(path), path));
  if (file.stamp.size > max_bytes) {
    return Error(ErrorCode::kLimitExceeded, "{} is {}, over the {} that can be read", path,
                 FormatSize(file.stamp.size), FormatSize(max_bytes));
  }
  ASSIGN_OR_RETURN(std::string chunk, ReadAt(file.descriptor.get(), 0, kChunkBytes, path));
  const std::optional<Encoding> encoding = DetectEncoding(chunk);
  if (!encoding) return NotTextError(path, chunk);
  for (uint64_t at = ByteOrderMarkSize(*encoding); at < file.stamp.size && !chunk.empty();
       at += chunk.size()) {
    if (stop.ShouldStop()) return Error(ErrorCode::kTimeout, "reading {} took too long", path);
    ASSIGN_OR_RETURN(chunk, ReadAt(file.descriptor.get(), at, kChunkBytes, path));
    chunk.resize(CleanEnd(chunk, encoding->charset));
    if (!visit(ToUtf8(chunk, encoding->charset))) break;
  }
  return OkStatus();
}

Status StreamText(const Snapshot& snapshot, const std::string& path, const Cancellation& stop,
                  const PieceVisitor& visit) {
  const StatusOr<DocumentPtr> document = snapshot.Load(path);
  if (document.ok()) visit((*document)->text());
  if (document.ok() || CodeOf(document.status()) != ErrorCode::kLimitExceeded) {
    return document.status();
  }
  return StreamFile(snapshot.root(), path, kMaxStreamedBytes, stop, visit);
}

Lines LinesOf(const Document& document, const LineRequest& request) {
  LineCollector collector(request);
  collector.Feed(document.text());
  return std::move(collector).Finish();
}

StatusOr<Lines> ReadLines(const TextStream& stream, const LineRequest& request) {
  LineCollector collector(request);
  RETURN_IF_ERROR(stream([&](std::string_view piece) {
    collector.Feed(piece);
    return true;
  }));
  return std::move(collector).Finish();
}

StatusOr<Lines> ReadLines(const Snapshot& snapshot, const std::string& path,
                          const LineRequest& request, const Cancellation& stop) {
  return ReadLines(
      [&](const PieceVisitor& visit) { return StreamText(snapshot, path, stop, visit); }, request);
}

}  // namespace tandem
