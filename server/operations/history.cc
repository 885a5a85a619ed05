#include "editing/diff.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

api::History::Transaction Describe(const editing::Record& record) {
  api::History::Transaction transaction{.number = record.number,
                                        .time_ms = record.time_ms,
                                        .author = record.by.author,
                                        .description = record.by.description,
                                        .kind = std::string(NameOf(record.lineage.kind)),
                                        .state = std::string(NameOf(record.state))};
  for (const editing::FileRecord& file : record.files) {
    transaction.files.push_back({file.path, std::string(NameOf(file.target)), file.lines.added,
                                 file.lines.removed, !file.before, !file.after, file.moved_from});
  }
  return transaction;
}

}  // namespace

StatusOr<api::History::Result> Handle(Context& context, const api::History::Params& params) {
  ASSIGN_OR_RETURN(const editing::Journal* journal, context.workspace().journal());
  ASSIGN_OR_RETURN(const std::string scope, context.ResolvePath(params.path));
  api::History::Result result;
  if (params.transaction) {
    ASSIGN_OR_RETURN(const editing::Record record, journal->Find(*params.transaction));
    ASSIGN_OR_RETURN(std::vector<editing::FileChange> files, journal->FilesOf(record.number));
    std::erase_if(files, [&](const editing::FileChange& file) {
      const Status allowed = context.snapshot().CheckAllowed(file.path);
      if (!allowed.ok()) context.Warn(std::string(MessageOf(allowed)));
      return !allowed.ok() || !IsWithin(file.path, scope);
    });
    ASSIGN_OR_RETURN(result.detail.diff, editing::UnifiedDiff(files));
    result.transactions.push_back(Describe(record));
    return result;
  }

  const auto limit = static_cast<size_t>(params.limit);
  ASSIGN_OR_RETURN(const std::vector<editing::Record> records,
                   journal->History({scope, limit + 1}));
  result.has_more = records.size() > limit;
  for (size_t i = 0; i < std::min(records.size(), limit); ++i)
    result.transactions.push_back(Describe(records[i]));
  return result;
}

}  // namespace tandem
