#include "shell/terminal/screen.h"

#include <vterm.h>

#include <algorithm>

#include "protocol/base/utf8.h"
#include "shell/terminal/plain_run.h"

namespace tandem::shell {
namespace {

using Kind = Token::Kind;

// libvterm decodes a write on the stack.
constexpr size_t kMaxWriteBytes = 4096;
constexpr size_t kLeastBypassBytes = 1024;

Size Bounded(Size size) {
  return {std::clamp(size.rows, 2, 500), std::clamp(size.columns, 2, 1000)};
}

}  // namespace

struct Screen::Callbacks {
  static int Put(VTermGlyphInfo* glyph, VTermPos at, void* user) {
    Screen& screen = *static_cast<Screen*>(user);
    if (at.row < 0 || at.row >= screen.size_.rows || at.col < 0) return 1;
    if (at.col == 0 && screen.next_column_ > 0) screen.grid_->SetWrapped(at.row, true);
    screen.last_character_ = screen.meant_;
    if (screen.meant_.empty()) AppendCharacter(glyph->chars[0], screen.last_character_);
    screen.grid_->Put(at.row, at.col, screen.last_character_, glyph->width);
    screen.next_column_ = at.col + glyph->width;
    return 1;
  }

  static int Scroll(VTermRect area, int down, int right, void* user) {
    Screen& screen = *static_cast<Screen*>(user);
    if (area.start_row < 0 || area.start_row >= area.end_row || area.end_row > screen.size_.rows) {
      return 1;
    }
    if (down != 0) screen.grid_->Scroll(area.start_row, area.end_row, down, !screen.is_deleting_);
    if (right != 0) screen.grid_->Shift(area.start_row, area.start_col, right, area.end_col);
    return 1;
  }

  static int Erase(VTermRect area, int /*selective*/, void* user) {
    Screen& screen = *static_cast<Screen*>(user);
    // A row may be longer than the screen has since become.
    const int end = area.end_col >= screen.size_.columns ? INT_MAX : area.end_col;
    for (int row = area.start_row; row < std::min(area.end_row, screen.size_.rows); ++row) {
      screen.grid_->Erase(row, area.start_col, end);
    }
    return 1;
  }

  static constexpr VTermStateCallbacks kAll{.putglyph = Put, .scrollrect = Scroll, .erase = Erase};
};

Screen::Screen(Size size, Use use, TextSink sink)
    : size_(Bounded(size)),
      use_(use),
      normal_(size_.rows, std::move(sink)),
      alternate_(size_.rows, nullptr),
      vterm_(nullptr, vterm_free) {
  Start();
}

void Screen::Start() {
  vterm_.reset(vterm_new(size_.rows, size_.columns));
  vterm_set_utf8(vterm_.get(), 1);
  Reset();
}

// Leaves the cells as they are.
void Screen::Reset() {
  VTermState* state = vterm_obtain_state(vterm_.get());
  vterm_state_set_callbacks(state, nullptr, nullptr);
  vterm_state_reset(state, 1);
  vterm_state_set_callbacks(state, &Callbacks::kAll, this);
  region_.clear();
  wraps_ = true;
  next_column_ = 0;
}

void Screen::Send(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size(); at += kMaxWriteBytes) {
    vterm_input_write(vterm_.get(), bytes.data() + at, std::min(bytes.size() - at, kMaxWriteBytes));
  }
}

Screen::Place Screen::cursor() const {
  VTermPos at{};
  vterm_state_get_cursorpos(vterm_obtain_state(vterm_.get()), &at);
  return {std::clamp(at.row, 0, size_.rows - 1), std::clamp(at.col, 0, size_.columns - 1)};
}

void Screen::MoveTo(Place place) {
  // The CR ends a pending wrap, which libvterm keeps if the cursor stays where it is.
  Send(fmt::format("\r\x1b[{};{}H", place.row + 1, place.column + 1));
  next_column_ = cursor().column;
}

bool Screen::IsAtFreshRow() const {
  return next_column_ == 0 && !is_alternate() && region_.empty() &&
         normal_.Height() <= cursor().row + 1;
}

size_t Screen::Write(std::string_view bytes) {
  size_t at = 0;
  size_t searched = 0;
  while (at < bytes.size()) {
    if (at >= searched && bytes.size() - at >= kLeastBypassBytes && IsAtFreshRow()) {
      const PlainRun run =
          FindPlainRun(bytes.substr(at), size_.rows, size_.columns, use_ == Use::kLog);
      searched = at + run.searched;
      if (run.text.empty()) {
        at += run.passed;
      } else if (normal_.Length(cursor().row) == 0) {
        Retire();
        normal_.Bypass(run.text);
        at += run.passed;
      } else {
        searched = bytes.find('\n', at) + 1;
      }
    }
    const Token token = FirstToken(bytes.substr(at));
    if (token.kind == Kind::kUnfinished) break;
    Apply(token);
    at += token.bytes.size();
  }
  return at;
}

void Screen::SwitchScreen(bool alternate) {
  if (use_ == Use::kLog) {
    Retire();
  } else if (alternate && !is_alternate()) {
    normal_cursor_ = cursor();
    alternate_.Clear();
    grid_ = &alternate_;
  } else if (!alternate && is_alternate()) {
    grid_ = &normal_;
    Reset();
    MoveTo(normal_cursor_);
  }
}

void Screen::Retire() {
  normal_.Retire(cursor().row);
  Reset();
}

void Screen::Clear() {
  grid_ = &normal_;
  normal_.Clear();
  Reset();
}

void Screen::Resize(Size size) {
  size = Bounded(size);
  if (size.rows == size_.rows && size.columns == size_.columns) return;
  Place place = cursor();
  Place& on_normal = is_alternate() ? normal_cursor_ : place;
  if (const int excess = std::max(normal_.Height(), on_normal.row + 1) - size.rows; excess > 0) {
    normal_.Scroll(0, size_.rows, excess, true);
    on_normal.row = std::max(0, on_normal.row - excess);
  }
  size_ = size;
  normal_.Resize(size.rows);
  alternate_.Resize(size.rows);
  Start();
  MoveTo(place);
}

std::string Screen::Text() const {
  if (!is_alternate()) return normal_.NewText(cursor().row);
  std::string text;
  for (int row = 0; row < size_.rows; ++row) {
    const std::string cells = alternate_.RowText(row, size_.columns);
    text.append(cells, 0, cells.find_last_not_of(' ') + 1) += '\n';
  }
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

std::string Screen::Drawing() const {
  std::string bytes;
  const auto draw = [&](const Grid& grid, std::string_view region, Place place) {
    bytes += "\x1b[m\x1b[H\x1b[2J";
    for (int row = 0; row < grid.Height(); ++row) {
      bytes += (row == 0 ? "" : "\r\n") + grid.RowText(row, size_.columns);
    }
    bytes += fmt::format("{}\x1b[{};{}H", region, place.row + 1, place.column + 1);
  };
  if (is_alternate()) {
    draw(normal_, "", normal_cursor_);
    bytes += "\x1b[?1049h";
  }
  draw(*grid_, region_, cursor());
  return bytes;
}

}  // namespace tandem::shell
