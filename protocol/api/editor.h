// The operations that only editors ask for. They are no tools, so they are not in the catalogue,
// and have neither JSON arguments nor a text form.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/api/operation.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

// Counts from 0.
struct Cursor {
  TargetParams AsTarget() const {
    return {.line = int64_t{line} + 1, .column = column, .column_unit = unit};
  }
  uint32_t OffsetIn(const LineIndex& lines) const { return lines.OffsetOf(line, column, unit); }

  uint32_t line = 0;
  uint32_t column = 0;
  ColumnUnit unit = ColumnUnit::kUtf16;
};

// Has the editors' buffers compared with the disk, which is how a later change to it is told from
// typing.
struct CompareBuffers {
  static constexpr Spec kSpec{.name = "compare_buffers"};

  struct Params {};
  struct Result {};
};

// Where the symbol at the cursor is declared, or where it is implemented or overridden.
struct Counterparts {
  static constexpr Spec kSpec{.name = "counterparts"};

  enum class Kind { kDeclarations, kImplementations };

  struct Params {
    std::string path;
    Cursor cursor;
    Kind kind = Kind::kDeclarations;
  };

  struct Place {
    // Absolute if it is outside the root.
    std::string file;
    Range range;
  };

  using Result = std::vector<Place>;
};

// Where one file names the symbol at the cursor.
struct Highlights {
  static constexpr Spec kSpec{.name = "highlights"};

  struct Params {
    std::string path;
    Cursor cursor;
  };

  // Numbered as in LSP.
  enum class Kind { kPossible = 1, kRead, kWrite };

  struct Highlight {
    Range range;
    Kind kind = Kind::kRead;
  };

  using Result = std::vector<Highlight>;
};

// The name at the cursor, if a rename can be tried on it.
struct Renamable {
  static constexpr Spec kSpec{.name = "renamable"};

  struct Params {
    std::string path;
    Cursor cursor;
  };

  struct Result {
    std::string name;
    Range range;
  };
};

struct Calls {
  static constexpr Spec kSpec{.name = "calls"};

  // kNone asks for the callable symbols that the target may mean.
  enum class Direction { kNone, kIncoming, kOutgoing };

  struct Params {
    std::string path;
    TargetParams target;
    Direction direction = Direction::kNone;
  };

  struct Call {
    // Without a name, it is the top level of its file.
    SymbolInfo symbol;
    // In the caller.
    std::vector<Range> sites;
    bool certain = true;
  };

  using Result = std::vector<Call>;
};

struct Folds {
  static constexpr Spec kSpec{.name = "folds"};

  struct Params {
    std::string path;
  };

  struct Fold {
    uint32_t first_line = 0;
    uint32_t last_line = 0;
    // "comment", "imports" or empty.
    std::string_view kind;
  };

  using Result = std::vector<Fold>;
};

// For each cursor, the ever larger pieces of syntax around it.
struct Selections {
  static constexpr Spec kSpec{.name = "selections"};

  struct Params {
    std::string path;
    std::vector<Cursor> cursors;
  };

  using Result = std::vector<std::vector<Range>>;
};

struct Completion {
  static constexpr Spec kSpec{.name = "completion"};

  struct Params {
    std::string path;
    Cursor cursor;
    // The character that made the editor ask, if the person did not.
    std::string trigger;
  };

  struct Edit {
    Range range;
    std::string text;
  };

  struct Item {
    std::string label;
    // Numbered as in LSP; 0 if it is not known.
    int kind = 0;
    std::string detail;
    std::string doc;
    bool doc_is_markdown = false;
    std::string sort_text;
    std::string filter_text;
    Edit edit;
    // Such as the import that it needs.
    std::vector<Edit> other_edits;
  };

  struct Result {
    std::vector<Item> items;
    // Typing on may bring others.
    bool is_partial = false;
  };
};

}  // namespace tandem::api
