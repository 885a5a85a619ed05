#include "protocol/base/strings.h"
#include "shell/failures/readers.h"

namespace tandem::shell {
namespace {

constexpr size_t kMostFrames = 100;
constexpr size_t kMostLogged = 10'000;

std::string_view FirstWord(std::string_view text) {
  text = Trim(text);
  return text.substr(0, text.find_first_of(" \t"));
}

// `first`, and the lines after it that are indented further.
std::string MessageOf(std::string_view first, const OutputLine& line) {
  const std::string deeper(line.text.size() - line.trimmed.size() + 4, ' ');
  std::string message(first);
  std::string_view following = line.following;
  for (int count = 0; count < 10 && following.starts_with(deeper); ++count) {
    message.append(" ").append(TakeLine(following));
  }
  return CollapseSpace(message);
}

}  // namespace

void GoTestReader::Read(const OutputLine& line, Failures& failures) {
  const std::string_view text = line.text;
  if (line.trimmed.starts_with("--- ")) {
    const bool failed = line.trimmed.starts_with("--- FAIL: ");
    test_ = failed ? FirstWord(line.trimmed.substr(10)) : "";
    if (failed) failed_.insert(test_);
  } else if (text.starts_with("=== RUN ") || text.starts_with("=== CONT ") ||
             text.starts_with("=== NAME ")) {
    test_ = FirstWord(text.substr(8));
  } else if (text.starts_with("FAIL\t") || text.starts_with("FAIL ") || text.starts_with("ok ")) {
    Finish(failures, FirstWord(text.substr(text.find_first_of(" \t"))));
  } else if (text.starts_with("panic: ") || text.starts_with("fatal error: ")) {
    if (panic_ && !panic_->spots.empty()) Finish(failures);
    panic_ = {.message = std::string(text.substr(0, text.find(" [recovered"))), .source = "go"};
  } else if (line.trimmed.size() < text.size() && (panic_ || !test_.empty())) {
    std::string_view rest = line.trimmed;
    const std::optional<Spot> spot = TakeSpot(rest);
    if (!spot || !spot->path.ends_with(".go")) return;
    if (rest.starts_with(':')) {
      if (logged_.size() == kMostLogged) return;
      logged_.push_back(
          {test_, {.spots = {*spot}, .message = MessageOf(rest.substr(1), line), .source = "go"}});
    } else if (panic_ && panic_->spots.size() < kMostFrames) {
      panic_->spots.push_back(*spot);
    }
  }
}

void GoTestReader::Finish(Failures& failures, std::string_view package) {
  for (auto& [test, failure] : logged_) {
    failure.package = package;
    if (failed_.contains(test)) failures.Add(std::move(failure));
  }
  if (panic_) failures.Add(std::move(*panic_));
  *this = {};
}

}  // namespace tandem::shell
