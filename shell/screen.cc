#include "shell/screen.h"

#include <vterm.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "protocol/base/utf8.h"
#include "shell/plain_run.h"

namespace tandem::shell {
namespace {

using Kind = Token::Kind;

constexpr int kTabWidth = 8;
constexpr int kAutoWrapMode = 7;
// libvterm decodes a write on the stack.
constexpr size_t kMaxWriteBytes = 4096;
constexpr size_t kLeastBypassBytes = 1024;

Size Bounded(Size size) {
  return {std::clamp(size.rows, 2, 500), std::clamp(size.columns, 2, 1000)};
}

// As the programs in the terminal reckon it; libvterm's tables are older.
int WidthOf(char32_t code) {
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(kUtf8);
  const int width = wcwidth(static_cast<wchar_t>(code));
  uselocale(before);
  return width < 0 ? 1 : width;
}

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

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
  next_column_ = 0;
}

void Screen::Send(std::string_view bytes) {
  vterm_input_write(vterm_.get(), bytes.data(), bytes.size());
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
      searched = at + run.size;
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

void Screen::Apply(const Token& token) {
  switch (token.kind) {
    case Kind::kAscii:
      Print(token.bytes);
      break;
    case Kind::kCharacter:
      PrintCharacter(token.bytes);
      break;
    case Kind::kStray:
      PrintCharacter("\ufffd");
      break;
    case Kind::kControl:
      Control(token.last());
      break;
    case Kind::kEscape:
      Escape(token.bytes);
      break;
    case Kind::kCommand:
      Command(token);
      break;
    case Kind::kIgnored:
    case Kind::kUnfinished:
      break;
  }
  was_sent_home_ = token.bytes == "\x1b[H" || token.bytes == "\x1b[1;1H";
}

void Screen::Print(std::string_view ascii) {
  for (size_t at = 0; at < ascii.size(); at += kMaxWriteBytes) {
    Send(ascii.substr(at, kMaxWriteBytes));
  }
}

void Screen::PrintCharacter(std::string_view character) {
  const int width = WidthOf(DecodeCharacter(character).code);
  if (width == 0) {
    grid_->Mark(cursor().row, next_column_, character);
    return;
  }
  meant_ = character;
  Send(width == 1 ? " " : "\u4e00");
  meant_ = {};
}

void Screen::Control(char control) {
  if (control == '\t') {
    Tab();
  } else if (IsOneOf(control, "\n\v\f")) {
    // An empty line is output too.
    if (const int row = cursor().row; grid_->Length(row) == 0) grid_->Touch(row);
    const bool at_edge = next_column_ >= size_.columns;
    Send(use_ == Use::kLog || at_edge ? "\r\n" : "\n");
    grid_->SetWrapped(cursor().row, false);
    next_column_ = cursor().column;
  } else if (IsOneOf(control, "\b\r\x0e\x0f")) {
    Send({&control, 1});
    if (IsOneOf(control, "\b\r")) next_column_ = cursor().column;
  }
}

// A tab that extends a line is kept as text, and wraps like text.
void Screen::Tab() {
  if (is_alternate() || next_column_ < grid_->Length(cursor().row)) {
    Send("\t");
    next_column_ = cursor().column;
    return;
  }
  const int column = next_column_ < size_.columns ? next_column_ : 0;
  const int width = std::min(kTabWidth - column % kTabWidth, size_.columns - column);
  Send(std::string(width, ' '));
  grid_->Put(cursor().row, column, "\t", width);
}

void Screen::Escape(std::string_view sequence) {
  const std::string_view name = sequence.substr(1);
  if (name == "c") {
    SwitchScreen(false);
    Retire();
  } else if (name == "(0" || name == "(B" || name == ")0" || name == ")B" || name == "7") {
    Send(sequence);
  } else if (name.size() == 1 && IsOneOf(name[0], "8DEM")) {
    Send(sequence);
    MoveTo(cursor());
  }
}

void Screen::Command(const Token& token) {
  const char name = token.last();
  if (name == 'm') return;
  for (const int mode : PrivateModesOf(token)) {
    if (IsAlternateScreenMode(mode)) SwitchScreen(name == 'h');
    if (mode == kAutoWrapMode) Send(fmt::format("\x1b[?7{}", name));
  }
  std::vector<int> numbers = NumbersOf(token.parameters());
  if (numbers.empty()) return;
  numbers.resize(2);
  const int first = std::min(numbers[0], std::max(size_.rows, size_.columns));

  if (name == 's' || name == 'u') {
    Escape(name == 's' ? "\0337" : "\0338");
  } else if (name == 'b') {
    const std::string character = last_character_;
    for (int i = 0; i < std::max(first, 1) && !character.empty(); ++i) PrintCharacter(character);
  } else if (name == 'r') {
    const int top = std::max(first, 1);
    const int bottom = numbers[1] == 0 ? size_.rows : std::min(numbers[1], size_.rows);
    if (top >= bottom) return;
    region_ = fmt::format("\x1b[{};{}r", top, bottom);
    Send(region_);
    if (top == 1 && bottom == size_.rows) region_.clear();
    MoveTo({});
  } else if (name == 'J' && !is_alternate() && (first == 2 || (first == 0 && was_sent_home_))) {
    normal_.Retire(0);
  } else if (name == 'K' && first == 0 && next_column_ >= size_.columns) {
    // grep and gcc send this after each colour. At the edge it would erase a character.
  } else if (IsOneOf(name, "@JKLMPSTX") || (IsOneOf(name, "hl") && first == 4)) {
    is_deleting_ = name == 'M';
    Send(fmt::format("\x1b[{}{}", first, name));
    is_deleting_ = false;
  } else if (IsOneOf(name, "ABCDEFGHZ`adef")) {
    Send(fmt::format("\x1b[{};{}{}", std::max(first, 1), std::max(numbers[1], 1), name));
    if (next_column_ >= size_.columns) MoveTo(cursor());
    next_column_ = cursor().column;
  }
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
