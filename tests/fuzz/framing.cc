// Any bytes, as a stream of messages and as one message.
#include "protocol/framing.h"

#include <vector>

#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

constexpr size_t kLimit = 48;

// Nothing stands for an error.
using Messages = std::vector<std::optional<std::string>>;

Messages Read(Framer framer, std::string_view stream, size_t chunk_size) {
  Messages messages;
  const auto drain = [&] {
    while (const std::optional<StatusOr<std::string>> next = framer.Next())
      messages.push_back(next->ok() ? std::optional(**next) : std::nullopt);
  };
  for (size_t at = 0; at < stream.size(); at += chunk_size) {
    framer.Feed(stream.substr(at, chunk_size));
    drain();
  }
  framer.Finish();
  drain();
  return messages;
}

}  // namespace

void Fuzz(std::string_view input) {
  for (const Framer::Style style : {Framer::Style::kLines, Framer::Style::kHeaders}) {
    const Framer framer(style, kLimit);
    const Messages whole = Read(framer, input, input.size());
    for (const std::optional<std::string>& message : whole) {
      if (!message) continue;
      REQUIRE(message->size() <= kLimit);
      REQUIRE(Read(framer, framer.Frame(*message), 5) == Messages{message});
    }
    // How the bytes arrive makes no difference.
    for (const size_t chunk_size : {3, 61}) REQUIRE(Read(framer, input, chunk_size) == whole);
  }

  // Whatever a frame holds, the next one is served.
  const Framer framer(Framer::Style::kHeaders, kLimit);
  const auto first = input.size() <= kLimit ? std::optional<std::string>(input) : std::nullopt;
  REQUIRE((Read(framer, framer.Frame(input) + framer.Frame("{}"), 17) == Messages{first, "{}"}));
}

}  // namespace tandem
