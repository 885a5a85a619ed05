#pragma once

#include "protocol/api/edits.h"

namespace tandem::api {

struct History {
  static constexpr Spec kSpec{
      .name = "history",
      .summary = "List edits, newest first: who, when and why. For one transaction, show its diff.",
      .data =
          "`hasMore, transactions[{transaction, time, author, description, kind, state, "
          "files[]}]`, "
          "and for one transaction `diff`. A state is `committed`, `undone`, `rolled-back` or "
          "`prepared`"};

  struct Params {
    void Declare(Fields& fields);

    std::optional<int64_t> transaction;
    std::string path;
    int64_t limit = 20;
  };

  struct Transaction {
    uint64_t number = 0;
    int64_t time_ms = 0;
    std::string author;
    std::string description;
    // "edit", "undo" or "redo".
    std::string kind;
    std::string state;
    std::vector<ChangedFile> files;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    size_t size() const { return detail.diff ? detail.size() : transactions.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::vector<Transaction> transactions;
    bool has_more = false;
    DiffText detail;
  };
};

}  // namespace tandem::api
