#include "shell/terminal/grid.h"

#include <algorithm>
#include <utility>

namespace tandem::shell {
namespace {

constexpr size_t kMaxCellBytes = 64;
constexpr size_t kMaxHeldBlanks = 64 << 10;

}  // namespace

void Grid::Put(int row, int column, std::string_view text, int width) {
  std::vector<Cell>& cells = rows_[row].cells;
  if (Length(row) < column + width) cells.resize(column + width);
  cells[column].text = text;
  cells[column].width = width;
  for (int covered = 1; covered < width; ++covered) cells[column + covered] = {"", 0};
  Touch(row);
}

void Grid::Mark(int row, int column, std::string_view mark) {
  if (column > Length(row)) return;
  std::vector<Cell>& cells = rows_[row].cells;
  while (column > 1 && cells[column - 1].width == 0) --column;
  if (column == 0 || cells[column - 1].text.size() > kMaxCellBytes) return;
  cells[column - 1].text += mark;
  Touch(row);
}

void Grid::Touch(int row) {
  if (row > first_new_) return;
  while (row > 0 && rows_[row].wrapped) --row;
  first_new_ = row;
}

void Grid::Erase(int row, int from, int to) {
  if (from >= Length(row)) return;
  Touch(row);
  std::vector<Cell>& cells = rows_[row].cells;
  if (to < Length(row)) {
    std::fill(cells.begin() + from, cells.begin() + to, Cell());
    return;
  }
  cells.resize(from);
  if (from == 0) rows_[row].wrapped = false;
  if (row + 1 < std::ssize(rows_)) rows_[row + 1].wrapped = false;
}

void Grid::Shift(int row, int column, int count, int columns) {
  if (column >= Length(row)) return;
  Touch(row);
  std::vector<Cell>& cells = rows_[row].cells;
  if (count > 0) {
    cells.erase(cells.begin() + column, cells.begin() + std::min(column + count, Length(row)));
  } else {
    cells.insert(cells.begin() + column, -count, Cell());
    cells.resize(std::min(Length(row), columns));
  }
}

void Grid::Scroll(int top, int bottom, int count, bool keep_text) {
  const int distance = std::min(std::abs(count), bottom - top);
  if (count > 0 && top == 0 && keep_text) {
    std::string text;
    for (int row = first_new_; row < distance; ++row) AppendRow(row, true, blanks_, text);
    if (sink_ && !text.empty()) sink_(text);
    if (first_new_ < bottom) first_new_ = std::max(0, first_new_ - distance);
  } else if (top < Height()) {
    Touch(top);
  }
  const int first_lost = count > 0 ? top : bottom - distance;
  for (int row = first_lost; row < first_lost + distance; ++row) {
    rows_[row].cells.clear();
    rows_[row].wrapped = false;
  }
  std::rotate(rows_.begin() + top, rows_.begin() + (count > 0 ? top + distance : first_lost),
              rows_.begin() + bottom);
}

void Grid::Resize(int rows) {
  rows_.resize(rows);
  if (first_new_ >= rows) first_new_ = INT_MAX;
}

void Grid::Retire(int cursor_row) {
  std::string text = NewText(cursor_row);
  if (!text.empty() && text.back() != '\n') text += '\n';
  if (sink_ && !text.empty()) sink_(text);
  Clear();
}

void Grid::Bypass(std::string_view text) {
  sink_(std::exchange(blanks_, {}));
  sink_(text);
}

void Grid::Clear() {
  for (Row& row : rows_) {
    row.cells.clear();
    row.wrapped = false;
  }
  MarkSeen();
}

int Grid::Height() const {
  int height = static_cast<int>(rows_.size());
  while (height > 0 && rows_[height - 1].cells.empty()) --height;
  return height;
}

std::string Grid::NewText(int cursor_row) const {
  std::string text;
  std::string blanks = blanks_;
  const int last = std::max(Height() - 1, cursor_row);
  for (int row = first_new_; row <= last; ++row) AppendRow(row, row < last, blanks, text);
  return text;
}

void Grid::MarkSeen() {
  first_new_ = INT_MAX;
  blanks_.clear();
}

std::string Grid::RowText(int row, int columns) const {
  const std::vector<Cell>& cells = rows_[row].cells;
  const int length = std::min(Length(row), columns);
  std::string text;
  for (int column = 0; column < length;) {
    const Cell& cell = cells[column];
    int width = 1;
    while (width < cell.width && column + width < length && cells[column + width].width == 0) {
      ++width;
    }
    // What has been partly overwritten is gone.
    if (cell.text.empty() || width != cell.width) {
      text.append(width, ' ');
    } else {
      text += cell.text;
    }
    column += width;
  }
  return text;
}

void Grid::AppendRow(int row, bool may_end, std::string& blanks, std::string& text) const {
  const std::string cells = RowText(row);
  const size_t end = cells.find_last_not_of(" \t") + 1;
  if (end > 0) {
    text.append(blanks).append(cells, 0, end);
    blanks.clear();
  }
  if (blanks.size() < kMaxHeldBlanks) blanks.append(cells, end);
  if (may_end && (row + 1 == std::ssize(rows_) || !rows_[row + 1].wrapped)) {
    text += '\n';
    blanks.clear();
  }
}

}  // namespace tandem::shell
