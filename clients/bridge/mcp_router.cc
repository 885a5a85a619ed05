#include "clients/bridge/mcp_router.h"

#include <nlohmann/json.hpp>

#include "clients/worktrees.h"
#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// The first absolute path among a call's arguments.
std::string AbsolutePathIn(const Json& arguments, const api::Fields& fields) {
  for (const api::Field& field : fields) {
    std::string path = field.is_path ? StringMember(arguments, field.name) : "";
    const Json& list = Member(arguments, field.name);
    if (const auto* items = std::get_if<api::Items>(&field.slot);
        items != nullptr && list.is_array() && !list.empty()) {
      // In a batch, the item is a call.
      const StatusOr<const api::Operation*> called =
          api::FindOperation(StringMember(list.front(), "op"));
      path = items->take && called.ok()
                 ? AbsolutePathIn(list.front(), (*called)->make_form()->fields)
                 : AbsolutePathIn(list.front(), items->append());
    }
    if (path.starts_with('/')) return path;
  }
  return "";
}

// Whether it is an id such as the main worktree's daemon makes up.
bool IsUnmarked(std::string_view shell_id) {
  constexpr std::string_view kPrefix = "shell-";
  return shell_id.starts_with(kPrefix) && ParseInteger(shell_id.substr(kPrefix.size()));
}

}  // namespace

McpRouter::Call McpRouter::Call::Of(const api::Operation& operation, const Json& arguments) {
  Call call{.absolute_path = AbsolutePathIn(arguments, operation.make_form()->fields),
            .shell_id = StringMember(arguments, "shellId"),
            .runs = operation.spec.permission == api::Permission::kRun,
            .names_transaction = !Member(arguments, "transaction").is_null()};
  if (api::FormOf<api::Undo> form;
      operation.spec.name == api::Undo::kSpec.name && form.Fill(arguments).ok())
    call.step = form.params.redo ? Step::kRedo : Step::kUndo;
  return call;
}

Root McpRouter::RootFor(const Root& own, const Call& call) {
  if (std::optional<Root> root = WorktreeMarkedIn(own, call.shell_id)) return *std::move(root);
  if (unmarked_ && IsUnmarked(call.shell_id)) return *unmarked_;
  if (!call.absolute_path.empty()) {
    Root root = SiblingWorktreeOf(own, call.absolute_path).value_or(own);
    if (!call.shell_id.empty()) shells_.insert_or_assign(call.shell_id, root);
    if (call.runs && root.path() != own.path() && WorktreeMark(root).empty()) unmarked_ = root;
    return root;
  }
  if (const auto shell = shells_.find(call.shell_id); shell != shells_.end()) return shell->second;
  // Each worktree numbers its own transactions, so a number means the one written to last.
  if (call.names_transaction) return last_written_.value_or(own);
  const std::vector<Root>& steps = call.step == Call::Step::kRedo ? undone_ : edited_;
  return call.step == Call::Step::kNone || steps.empty() ? own : steps.back();
}

void McpRouter::NoteResult(const Root& root, const Call& call, const Json& result) {
  // A failure or a dry run reports no transaction.
  if (!Member(Member(result, "_meta"), "tandem/transaction").is_number()) return;
  last_written_ = root;
  const bool reverts = call.step == Call::Step::kUndo;
  std::vector<Root>& from = reverts ? edited_ : undone_;
  if (call.step != Call::Step::kNone && !from.empty() && from.back().path() == root.path())
    from.pop_back();
  (reverts ? undone_ : edited_).push_back(root);
}

}  // namespace tandem
