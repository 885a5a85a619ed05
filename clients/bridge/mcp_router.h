// Follows an agent into the other worktrees of its repository. An absolute path says where a call
// goes; a transaction or a shell is looked for where it was made.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/api/operation.h"
#include "protocol/base/path.h"

namespace tandem {

class McpRouter {
 public:
  // What of a call bears on where it goes, and on where later ones do.
  struct Call {
    static Call Of(const api::Operation& operation, const Json& arguments);

    enum class Step { kNone, kUndo, kRedo };

    std::string absolute_path;
    std::string shell_id;
    bool runs = false;
    bool names_transaction = false;
    Step step = Step::kNone;
  };

  Root RootFor(const Root& own, const Call& call);
  // `result` is that of `tools/call`.
  void NoteResult(const Root& root, const Call& call, const Json& result);

 private:
  // Where this client's edits went, oldest first.
  std::vector<Root> edited_;
  std::vector<Root> undone_;
  std::optional<Root> last_written_;
  // By id: those that the client has named itself.
  std::map<std::string, Root> shells_;
  // The main worktree, once a client of a linked one has a shell there.
  std::optional<Root> unmarked_;
};

}  // namespace tandem
