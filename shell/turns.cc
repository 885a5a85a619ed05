#include "shell/turns.h"

#include <re2/re2.h>

#include "protocol/base/strings.h"

namespace tandem::shell {
namespace {

using std::chrono::milliseconds;

// Looking costs a pass over /proc, so it is done less often the longer a command is quiet.
constexpr auto kFirstPause = milliseconds(15);
constexpr auto kLongestPause = milliseconds(150);
// A program may stop to read the terminal between the parts of one redraw.
constexpr int kLooksToBeSure = 2;
// Programs take keys that arrive together for a paste, and Esc before another key for Alt.
constexpr auto kBetweenKeys = milliseconds(5);
constexpr auto kAfterEscape = milliseconds(100);
constexpr auto kLongestWaitForReader = milliseconds(200);

}  // namespace

void Turns::Add(const std::shared_ptr<Turn>& turn) {
  Waiter& waiter = waiters_.emplace_back(Waiter{turn});
  if (turn->deadline != Clock::time_point::max()) {
    waiter.deadline = loop_.After(turn->deadline - Clock::now(), [this, own = turn.get()] {
      FinishIf(shell_.is_running() && shell_.is_waiting_for_input(),
               [own](const Turn& other) { return &other == own; });
    });
  }
  pty_.TypeText(turn->text);
  const bool was_typing = !keys_.empty();
  keys_.insert(keys_.end(), turn->keys.begin(), turn->keys.end());
  if (!was_typing) PressNextKey(turn->text.empty() ? Clock::time_point() : Clock::now());
  has_output_ = true;
  times_seen_waiting_ = 0;
  last_check_ = Clock::now();
  next_look_ = nullptr;
  LookSoon();
}

void Turns::PressNextKey(Clock::time_point last_press) {
  if (keys_.empty()) return;
  const Clock::duration passed = Clock::now() - last_press;
  Clock::duration pause = kBetweenKeys;
  if (passed >= kBetweenKeys && (passed >= kLongestWaitForReader || !pty_.has_unread_input())) {
    const std::string bytes = terminal_.Press(keys_.front()).value_or("");
    keys_.pop_front();
    // Behind text that nobody reads, an interrupt would never arrive.
    if (bytes == "\x03") pty_.DiscardInput();
    pty_.Type(bytes);
    last_press = Clock::now();
    if (bytes == "\x1b") pause = kAfterEscape;
    OnOutput();
  }
  next_key_ = loop_.After(pause, [this, last_press] { PressNextKey(last_press); });
}

void Turns::OnBegin() {
  FinishIf(false, [](const Turn& turn) { return turn.returns_at_once; });
}

void Turns::OnOutput() {
  has_output_ = true;
  if (!waiters_.empty()) LookSoon();
}

void Turns::LookSoon() {
  pause_ = kFirstPause;
  if (next_look_ != nullptr && look_at_ <= Clock::now() + pause_) return;
  look_at_ = Clock::now() + pause_;
  next_look_ = loop_.After(pause_, [this] { Look(); });
}

bool Turns::IsShown(const Turn& turn) {
  const RE2& pattern = *turn.pattern;
  Shown shown = terminal_.Peek();
  // The echo of the input is no answer to it, and nor is the prompt before that.
  const std::string_view input = Trim(turn.text);
  const std::string_view last_line = input.substr(input.rfind('\n') + 1);
  const size_t echo =
      last_line.empty() || shown.full_screen ? std::string::npos : shown.head.find(last_line);
  if (echo != std::string::npos &&
      std::count(shown.head.begin(), shown.head.begin() + static_cast<ptrdiff_t>(echo), '\n') <=
          std::ranges::count(input, '\n'))
    shown.head.erase(0, echo + last_line.size());
  // A prompt's last blank is not kept.
  return std::ranges::any_of(std::array{&shown.head, &shown.tail}, [&](const std::string* text) {
    return !text->empty() &&
           (RE2::PartialMatch(*text, pattern) ||
            RE2::PartialMatch(text->substr(text->rfind('\n') + 1) + ' ', pattern));
  });
}

void Turns::Look() {
  const Clock::time_point start = Clock::now();
  next_look_ = nullptr;
  std::erase_if(waiters_, [](const Waiter& waiter) { return waiter.turn->abandoned.load(); });
  const bool was_quiet = !std::exchange(has_output_, false);
  const auto has_matched = [&](const Turn& turn) {
    return turn.pattern != nullptr && IsShown(turn);
  };
  const auto wants_prompt = [](const Waiter& waiter) { return waiter.turn->ends_at_prompt(); };
  if (!keys_.empty()) {
    has_output_ = true;
  } else if (!was_quiet) {
    const auto matched =
        std::ranges::find_if(waiters_, [&](const Waiter& one) { return has_matched(*one.turn); });
    if (matched != waiters_.end()) {
      FinishIf(shell_.is_running() && shell_.is_waiting_for_input(),
               [own = matched->turn.get()](const Turn& turn) { return &turn == own; });
    }
  }
  // A full-screen program with a clock is never quiet, but it still waits.
  const bool checks =
      keys_.empty() && shell_.is_running() && std::ranges::any_of(waiters_, wants_prompt) &&
      (was_quiet || times_seen_waiting_ > 0 || start - last_check_ > 2 * kLongestPause);
  if (checks) last_check_ = start;
  const bool waits = checks && shell_.is_waiting_for_input();
  times_seen_waiting_ = waits ? times_seen_waiting_ + 1 : 0;
  if (times_seen_waiting_ >= kLooksToBeSure) {
    pty_.Drain();
    FinishIf(true, &Turn::ends_at_prompt);
  }
  if (waiters_.empty()) return;
  pause_ =
      waits || !was_quiet ? kFirstPause : std::min<Clock::duration>(pause_ * 3 / 2, kLongestPause);
  // Matching much output must leave most of the time for reading it.
  const Clock::duration delay = std::max(pause_, (Clock::now() - start) * 5);
  look_at_ = was_quiet ? Clock::now() + delay : Clock::now();
  next_look_ = loop_.After(delay, [this] { Look(); });
}

void Turns::FinishIf(bool waiting, const std::function<bool(const Turn&)>& is_over) {
  std::optional<Report> report;
  for (auto next = waiters_.begin(); next != waiters_.end();) {
    const auto waiter = next++;
    const std::shared_ptr<Turn> turn = waiter->turn;
    if (!is_over(*turn)) continue;
    waiters_.erase(waiter);
    if (turn->abandoned) continue;
    if (!report) report = shell_.report(waiting, !turn->returns_at_once);
    turn->report = *report;
    turn->Complete();
  }
}

bool Turns::Finish(const StatusOr<Report>& report) {
  keys_.clear();
  next_key_ = next_look_ = nullptr;
  bool taken = false;
  for (const Waiter& waiter : std::exchange(waiters_, {})) {
    taken = taken || !waiter.turn->abandoned;
    waiter.turn->report = report;
    waiter.turn->Complete();
  }
  return taken;
}

}  // namespace tandem::shell
