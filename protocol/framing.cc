#include "protocol/framing.h"

#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kMaxHeaderBytes = 4096;
constexpr std::string_view kHeadersEnd = "\r\n\r\n";

// The last such header counts, so that the remains of a bad frame do not spoil the next one.
std::optional<int64_t> ContentLength(std::string_view headers) {
  constexpr std::string_view kName = "content-length:";
  const size_t name = ToLower(headers).rfind(kName);
  if (name == std::string::npos) return std::nullopt;
  const std::string_view value = headers.substr(name + kName.size());
  return ParseInteger(Trim(value.substr(0, value.find('\n'))));
}

}  // namespace

void Framer::Feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  if (buffer_.empty() && buffer_.capacity() > (1 << 20)) buffer_.shrink_to_fit();
  buffer_ += bytes;
}

void Framer::Finish() {
  if (style_ == Style::kLines) Feed("\n");
}

void Framer::Consume(size_t bytes) {
  start_ += bytes;
  scanned_ = 0;
}

Status Framer::TooLarge() const {
  return Error(ErrorCode::kLimitExceeded, "a message is over the limit of {}",
               FormatSize(max_bytes_));
}

std::optional<StatusOr<std::string>> Framer::Next() {
  return style_ == Style::kLines ? NextLine() : NextWithHeaders();
}

std::optional<StatusOr<std::string>> Framer::NextLine() {
  for (size_t end = 0; (end = Unread().find('\n', scanned_)) != std::string_view::npos;) {
    const std::string_view line = Trim(Unread().substr(0, end));
    Consume(end + 1);
    if (std::exchange(discarding_, false)) continue;
    // White space counts, as it must below, where the line's end has not come.
    if (end > max_bytes_) return TooLarge();
    if (!line.empty()) return std::string(line);
  }
  scanned_ = Unread().size();
  if (!discarding_ && scanned_ <= max_bytes_) return std::nullopt;
  Consume(scanned_);
  if (std::exchange(discarding_, true)) return std::nullopt;
  return TooLarge();
}

std::optional<StatusOr<std::string>> Framer::NextWithHeaders() {
  if (body_bytes_ && discarding_) {
    const size_t dropped = std::min(*body_bytes_, Unread().size());
    Consume(dropped);
    if ((*body_bytes_ -= dropped) > 0) return std::nullopt;
    body_bytes_.reset();
    discarding_ = false;
  }
  if (!body_bytes_) {
    const size_t end = Unread().find(kHeadersEnd);
    if (end == std::string_view::npos) {
      if (Unread().size() > kMaxHeaderBytes) Consume(Unread().size() - kMaxHeaderBytes);
      return std::nullopt;
    }
    const std::optional<int64_t> length = ContentLength(Unread().substr(0, end));
    Consume(end + kHeadersEnd.size());
    if (!length || *length < 0) {
      return Error(ErrorCode::kInvalidInput, "a message has no valid Content-Length header");
    }
    body_bytes_ = *length;
    discarding_ = *body_bytes_ > max_bytes_;
    if (discarding_) return TooLarge();
  }
  if (Unread().size() < *body_bytes_) return std::nullopt;
  std::string body(Unread().substr(0, *body_bytes_));
  Consume(body.size());
  body_bytes_.reset();
  return body;
}

std::string Framer::Frame(std::string_view message) const {
  if (style_ == Style::kLines) return std::string(message) + '\n';
  return fmt::format("Content-Length: {}{}{}", message.size(), kHeadersEnd, message);
}

}  // namespace tandem
