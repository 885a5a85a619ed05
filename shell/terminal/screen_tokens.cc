// What each token of output does to a Screen, and how much of it libvterm is told.
#include <algorithm>

#include "protocol/base/utf8.h"
#include "shell/terminal/screen.h"
#include "shell/terminal/width.h"

namespace tandem::shell {
namespace {

using Kind = Token::Kind;

constexpr int kTabWidth = 8;
constexpr int kAutoWrapMode = 7;

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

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

// Once a long line fills the screen, more of it only changes what the cells hold.
void Screen::Print(std::string_view ascii) {
  const size_t columns = size_.columns;
  const size_t area = size_.rows * columns;
  if (ascii.size() > 4 * area && wraps_ && !is_alternate() && region_.empty()) {
    const size_t filling = 2 * area - std::min<size_t>(next_column_, columns);
    Send(ascii.substr(0, filling));
    ascii.remove_prefix(filling - area);
    const size_t passed = (ascii.size() - area) / columns * columns;
    normal_.Bypass(ascii.substr(0, passed));
    for (int cell = 0; cell < size_.rows * size_.columns; ++cell) {
      normal_.Put(cell / size_.columns, cell % size_.columns, ascii.substr(passed + cell, 1), 1);
    }
    ascii.remove_prefix(passed + area);
  }
  Send(ascii);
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
    if (mode == kAutoWrapMode) {
      wraps_ = name == 'h';
      Send(fmt::format("\x1b[?7{}", name));
    }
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

}  // namespace tandem::shell
