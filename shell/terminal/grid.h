// The cells of a screen. libvterm's own screen is not used: it forgets tabs and where lines were
// wrapped, and its cost grows with the screen's size rather than with the text.
#pragma once

#include <climits>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::shell {

using TextSink = std::function<void(std::string_view)>;

class Grid {
 public:
  // `sink`, which may be null, takes new text as it leaves the screen.
  Grid(int rows, TextSink sink) : rows_(rows), sink_(std::move(sink)) {}

  // `text` is one character or a tab, which covers `width` cells.
  void Put(int row, int column, std::string_view text, int width);
  // Adds a character of no width to the one that ends before `column`.
  void Mark(int row, int column, std::string_view mark);
  // Whether `row` goes on with the line of the row above.
  void SetWrapped(int row, bool wrapped) { rows_[row].wrapped = wrapped; }
  // Has `row`, and all below it, count as new.
  void Touch(int row);
  void Erase(int row, int from, int to);
  // Moves the cells from `column` on to the left, or to the right if `count` is negative.
  void Shift(int row, int column, int count, int columns);
  // Moves the rows from `top` to before `bottom` up, or down if `count` is negative.
  void Scroll(int top, int bottom, int count, bool keep_text);
  void Resize(int rows);

  // Passes the new text to the sink, and empties the screen.
  void Retire(int cursor_row);
  // Passes on text that comes before all that is on the screen. There must be a sink.
  void Bypass(std::string_view text);
  void Clear();

  int Length(int row) const { return static_cast<int>(rows_[row].cells.size()); }
  // The number of rows down to the last that holds anything.
  int Height() const;
  // From the topmost row that has changed since MarkSeen.
  std::string NewText(int cursor_row) const;
  void MarkSeen();
  // What fits in `columns`.
  std::string RowText(int row, int columns = INT_MAX) const;

 private:
  struct Cell {
    // Empty if the cell is blank, or covered by one before it.
    std::string text;
    int width = 1;
  };
  struct Row {
    std::vector<Cell> cells;
    bool wrapped = false;
  };

  // Appends the row to `text`. Blanks at its end wait in `blanks` until more of the line follows.
  void AppendRow(int row, bool may_end, std::string& blanks, std::string& text) const;

  std::vector<Row> rows_;
  TextSink sink_;
  int first_new_ = INT_MAX;
  std::string blanks_;
};

}  // namespace tandem::shell
