// The operations that change files.
#pragma once

#include "protocol/api/diagnostics.h"
#include "protocol/api/operation.h"

namespace tandem::api {

struct ChangedFile {
  // "a.py +2 -0 (created)".
  std::string ToText() const;
  void ToJson(Json& object) const;

  std::string file;
  // "disk" or "buffer".
  std::string target;
  size_t added = 0;
  size_t removed = 0;
  bool created = false;
  bool deleted = false;
  std::string moved_from;
};

// A unified diff, and the part of a Result that lets a budget cut it.
struct DiffText {
  size_t size() const { return diff ? diff->size() : 0; }
  void Cut(size_t keep);
  std::string Omitted() const;

  std::optional<std::string> diff;
  size_t omitted_lines = 0;
};

struct EditResult : DiffText {
  struct Section {
    std::string file;
    bool applied = true;
    std::string strategy;
    size_t start_line = 0;
    size_t end_line = 0;
    size_t count = 1;
    // Why it was not applied, or else what its author should know.
    std::string reason;
  };

  std::string ToText() const;
  void ToJson(Json& data) const;
  // It has a diff or diagnostics, never both.
  size_t size() const { return diagnostics ? diagnostics->introduced.size() : DiffText::size(); }
  void Cut(size_t keep) { diagnostics ? diagnostics->Cut(keep) : DiffText::Cut(keep); }
  std::string Omitted() const;

  std::string root;
  // Nothing for a dry run, and for an edit that changes nothing.
  std::optional<uint64_t> transaction;
  bool dry_run = false;
  // For an undo or a redo: "undo of 3".
  std::string reverts;
  std::vector<ChangedFile> files;
  std::vector<Section> sections;
  // Nothing unless there is a transaction.
  std::optional<EditDiagnostics> diagnostics;
};

struct ApplyDiff {
  static constexpr Spec kSpec{
      .name = "apply_diff",
      .summary =
          "Edit files by search and replace, by symbol, or with a unified diff. Tolerates wrong "
          "white space but never guesses the place. All sections apply or none does, and undo "
          "reverts them. The reply lists the errors that it introduced. An empty search creates a "
          "file, or inserts before startLine.",
      .data =
          "`root, transaction, files[{file, target, added, removed}], sections[{applied, file, "
          "strategy, startLine, endLine, count, reason}], diagnostics{introduced[], resolved, "
          "status, checked[]}`, and on a dry run `diff`. A file's "
          "`target` is `disk` or `buffer`",
      .lane = Lane::kEdit,
      .permission = Permission::kWrite};

  // As in editing::SymbolPosition.
  enum class Position { kReplace, kBefore, kAfter };

  struct Section {
    void Declare(Fields& fields);
    Status Check() const;

    std::optional<std::string> search;
    std::optional<std::string> replace;
    std::optional<int64_t> start_line;
    std::optional<int64_t> end_line;
    std::string file_path;
    bool replace_all = false;
    std::string symbol;
    Position position = Position::kReplace;
    bool remove = false;
    std::string move_to;
    std::string description;
  };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    std::string file_path;
    std::vector<Section> diffs;
    std::string patch;
    std::string description;
    bool dry_run = false;
    bool partial_success = false;
    bool save = false;
  };

  using Result = EditResult;
};

struct Undo {
  static constexpr Spec kSpec{.name = "undo",
                              .summary =
                                  "Revert a transaction, sparing later changes. Without a number "
                                  "it steps back through your "
                                  "own edits; on the command line, through everyone's.",
                              .data = "as `apply_diff`",
                              .lane = Lane::kEdit,
                              .permission = Permission::kWrite};

  struct Params {
    void Declare(Fields& fields);

    std::optional<int64_t> transaction;
    bool redo = false;
    bool dry_run = false;
  };

  using Result = EditResult;
};

}  // namespace tandem::api
