// Cuts a stream of bytes into messages. A bad or oversized frame yields one error and is passed
// over, in bounded memory, so that the messages after it are still served.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/base/status.h"
#include "protocol/json.h"

namespace tandem {

class Framer {
 public:
  enum class Style {
    kLines,    // MCP, and the daemon's socket.
    kHeaders,  // LSP.
  };

  explicit Framer(Style style, size_t max_bytes = kMaxMessageBytes)
      : style_(style), max_bytes_(max_bytes) {}

  void Feed(std::string_view bytes);
  // Call at the end of the stream: a last line counts even without its line break.
  void Finish();
  // Nothing until more is fed.
  std::optional<StatusOr<std::string>> Next();

  std::string Frame(std::string_view message) const;

 private:
  std::optional<StatusOr<std::string>> NextLine();
  std::optional<StatusOr<std::string>> NextWithHeaders();
  std::string_view Unread() const { return std::string_view{buffer_}.substr(start_); }
  void Consume(size_t bytes);
  Status TooLarge() const;

  Style style_;
  size_t max_bytes_;
  std::string buffer_;
  size_t start_ = 0;
  // How many unread bytes are known to hold no line break.
  size_t scanned_ = 0;
  // Inside a frame whose error has been reported.
  bool discarding_ = false;
  std::optional<size_t> body_bytes_;
};

}  // namespace tandem
