// What an editor asks about the text of one document, whatever its names mean.
#include "index/query/folds.h"
#include "index/syntax/enclosing.h"
#include "server/context.h"
#include "server/operations/editor_handlers.h"

namespace tandem {

StatusOr<api::CompareBuffers::Result> Handle(Context& context,
                                             const api::CompareBuffers::Params& /*params*/) {
  context.snapshot();
  return api::CompareBuffers::Result();
}

StatusOr<api::Folds::Result> Handle(Context& context, const api::Folds::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
  ASSIGN_OR_RETURN(const Outlined file, context.search().Open(path));
  api::Folds::Result folds;
  for (const Fold& fold : FoldsOf(file)) {
    folds.push_back({fold.first_line, fold.last_line,
                     fold.kind == Fold::Kind::kComment   ? "comment"
                     : fold.kind == Fold::Kind::kImports ? "imports"
                                                         : ""});
  }
  return folds;
}

StatusOr<api::Selections::Result> Handle(Context& context, const api::Selections::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
  ASSIGN_OR_RETURN(const Outlined file, context.search().Open(path));
  const Document& document = *file.document;
  std::vector<uint32_t> offsets;
  offsets.reserve(params.cursors.size());
  for (const api::Cursor& cursor : params.cursors)
    offsets.push_back(cursor.OffsetIn(document.lines()));
  ASSIGN_OR_RETURN(const auto nests,
                   EnclosingRanges(document.language(), document.text(), offsets, context.stop()));
  api::Selections::Result result;
  for (const std::vector<ByteRange>& nest : nests) {
    std::vector<Range>& ranges = result.emplace_back();
    for (const ByteRange range : nest) ranges.push_back(document.lines().RangeOf(range));
  }
  return result;
}

}  // namespace tandem
