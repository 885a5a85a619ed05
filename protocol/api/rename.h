#pragma once

#include "protocol/api/edits.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

struct Rename {
  static constexpr Spec kSpec{
      .name = "rename",
      .summary =
          "Rename a symbol and its proven uses in one transaction. Lists the possible uses that it "
          "left, and refuses a name that collides.",
      .data =
          "as `apply_diff`, and `oldName, newName, renamed, source, unresolvedTotal, "
          "unresolved[{file, line, column, context, enclosing}]`. `source` is `server` or `ast`",
      .lane = Lane::kEdit,
      .permission = Permission::kWrite};

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    TargetParams target;
    std::string path;
    std::string new_name;
    bool dry_run = false;
    // Not an argument: an editor applies the edits itself, so nothing is written or journalled.
    bool edits_only = false;
  };

  struct Edit {
    std::string file;
    Range range;
    std::string new_text;
  };

  // A possible use that was left alone.
  struct Unresolved {
    std::string file;
    Range range;
    std::string context;
    std::string enclosing;
  };

  struct Result : EditResult {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // A budget keeps `unresolved` first, then the new problems, then `files`, then the diff.
    size_t size() const { return unresolved.size() + files.size() + EditResult::size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string old_name;
    std::string new_name;
    // "server" or "ast".
    std::string source;
    // How many places were changed.
    size_t renamed = 0;
    std::vector<Unresolved> unresolved;
    size_t omitted_unresolved = 0;
    size_t omitted_files = 0;
    // Only for `edits_only`: in order of file and place.
    std::vector<Edit> edits;
  };
};

}  // namespace tandem::api
