// Output waits as raw bytes until someone looks, and the middle of a flood is never emulated. Only
// what cannot wait is picked out as it comes: modes and queries.
#include "shell/terminal/terminal.h"

#include <algorithm>
#include <array>
#include <map>

#include "protocol/base/utf8.h"
#include "shell/terminal/escapes.h"
#include "shell/terminal/keys.h"
#include "shell/terminal/screen.h"
#include "shell/terminal/transcript.h"

namespace tandem::shell {
namespace {

constexpr size_t kMaxWaitingBytes = 5 * kEndBytes / 2;
constexpr size_t kPieceBytes = 256 << 10;
constexpr int kCursorKeysMode = 1;
// Cursor keys, the cursor's visibility, the mouse, focus reports and bracketed paste.
constexpr std::array kKeptModes = {kCursorKeysMode, 25, 1000, 1002, 1003, 1004, 1006, 2004};

// A place soon after `offset` that is not inside a sequence or a character.
size_t CutNear(std::string_view bytes, size_t offset) {
  const std::string_view near = bytes.substr(offset, 16 << 10);
  if (const size_t at = near.find('\n'); at != std::string_view::npos) return offset + at + 1;
  for (const char c : {'\r', kEscape}) {
    if (const size_t at = near.find(c); at != std::string_view::npos) return offset + at;
  }
  return CharacterStart(bytes, offset + near.size() - 1);
}

}  // namespace

struct Terminal::State {
  State(Size size, std::function<void(std::string_view)> reply_to)
      : reply(std::move(reply_to)), screen(size, Screen::Use::kLive, [this](std::string_view text) {
          transcript.Append(text);
        }) {}

  std::string_view Waiting() const { return std::string_view(raw).substr(done); }

  void EmulateTo(size_t end) {
    // In pieces, to bound the text that is made at once.
    for (size_t taken = 1; done < end && taken > 0; done += taken) {
      taken = screen.Write(Waiting().substr(0, std::min(end - done, kPieceBytes)));
      emulated += taken;
    }
  }

  void Compact() {
    raw.erase(0, done);
    scanned -= std::exchange(done, 0);
  }

  void CatchUp() {
    if (scanned - done > 2 * kEndBytes) DropMiddle();
    EmulateTo(scanned);
    Compact();
  }

  void DropMiddle() {
    if (emulated < kEndBytes) EmulateTo(CutNear(raw, done + kEndBytes - emulated));
    const size_t end = CutNear(raw, scanned - kEndBytes);
    if (end <= done) return;
    const std::string_view dropped = Waiting().substr(0, end - done);
    const uint64_t lines = CountLineFeeds(dropped);
    const bool only_redraws = lines == 0 && raw[end] == '\r';
    if (!only_redraws && !screen.is_alternate()) {
      screen.Retire();
      transcript.Skip(lines, dropped.size());
    }
    done = end;
  }

  void Scan() {
    while (true) {
      scanned = std::min(raw.find(kEscape, scanned), raw.size());
      if (scanned == raw.size()) return;
      const Token token = FirstToken(std::string_view(raw).substr(scanned));
      if (token.kind == Token::Kind::kUnfinished) return;
      scanned += token.bytes.size();
      if (token.kind == Token::Kind::kCommand) {
        Note(token);
      } else if (token.bytes == "\033c") {
        modes.clear();
        EmulateTo(scanned);
      }
    }
  }

  void Note(const Token& command) {
    if (command.last() == 'n' || command.last() == 'c') Answer(command.bytes.substr(2));
    if (command.last() != 'h' && command.last() != 'l') return;
    for (const int mode : PrivateModesOf(command)) {
      // So that what is dropped never holds a switch.
      if (IsAlternateScreenMode(mode)) EmulateTo(scanned);
      if (std::ranges::count(kKeptModes, mode) > 0) modes[mode] = command.last() == 'h';
    }
  }

  void Answer(std::string_view query) {
    if (query == "6n" || query == "?6n") {
      EmulateTo(scanned);
      const Screen::Place at = screen.cursor();
      reply(fmt::format("\x1b[{}{};{}R", query == "6n" ? "" : "?", at.row + 1, at.column + 1));
    } else if (query == "5n") {
      reply("\x1b[0n");
    } else if (query == "c" || query == "0c") {
      reply("\x1b[?1;2c");
    } else if (query == ">c" || query == ">0c") {
      reply("\x1b[>0;100;0c");
    }
  }

  void Forget() {
    transcript = {};
    emulated = 0;
    if (raw.capacity() > kPieceBytes) raw.shrink_to_fit();
  }

  const std::function<void(std::string_view)> reply;
  Transcript transcript;
  Screen screen;
  std::map<int, bool> modes;
  std::string raw;
  // How far `raw` has been emulated or dropped, and how far searched for modes and queries.
  size_t done = 0;
  size_t scanned = 0;
  // Since the last Take.
  size_t emulated = 0;
};

Terminal::Terminal(Size size, std::function<void(std::string_view)> reply)
    : state_(std::make_unique<State>(size, std::move(reply))) {}

Terminal::~Terminal() = default;

void Terminal::Feed(std::string_view bytes) {
  State& state = *state_;
  for (size_t at = 0; at < bytes.size(); at += kPieceBytes) {
    state.raw += bytes.substr(at, kPieceBytes);
    state.Scan();
    if (state.Waiting().size() > kMaxWaitingBytes) state.DropMiddle();
    if (state.done > 0) state.Compact();
  }
}

Shown Terminal::Peek() {
  state_->CatchUp();
  if (state_->screen.is_alternate()) return {.head = state_->screen.Text(), .full_screen = true};
  return state_->transcript.With(state_->screen.Text());
}

Shown Terminal::Take() {
  Shown shown = Peek();
  // What came before a full-screen program stays new until that has left.
  if (shown.full_screen) return shown;
  state_->screen.MarkSeen();
  state_->Forget();
  return shown;
}

void Terminal::Clear() {
  state_->raw.clear();
  state_->done = state_->scanned = 0;
  state_->modes.clear();
  state_->screen.Clear();
  state_->Forget();
}

void Terminal::Resize(Size size) {
  state_->CatchUp();
  state_->screen.Resize(size);
}

std::string Terminal::Redraw() {
  state_->CatchUp();
  std::string bytes = state_->screen.Drawing();
  for (const auto& [mode, set] : state_->modes) {
    bytes += fmt::format("\x1b[?{}{}", mode, set ? 'h' : 'l');
  }
  // The start of a sequence, whose rest the person's terminal is about to get.
  return bytes + state_->raw;
}

StatusOr<std::string> Terminal::Press(std::string_view key) {
  const auto mode = state_->modes.find(kCursorKeysMode);
  return BytesOfKey(key, mode != state_->modes.end() && mode->second);
}

Status CheckKey(std::string_view key) { return BytesOfKey(key, false).status(); }

}  // namespace tandem::shell
