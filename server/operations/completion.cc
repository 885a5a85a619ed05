#include "index/query/completion.h"

#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/editor_handlers.h"
#include "server/operations/server_completion.h"

namespace tandem {
namespace {

using Item = api::Completion::Item;

constexpr size_t kLongestDoc = 500;
constexpr int kText = 1;

// LSP's CompletionItemKind.
int KindNumber(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::kMethod:
      return 2;
    case SymbolKind::kFunction:
      return 3;
    case SymbolKind::kProperty:
      return 5;
    case SymbolKind::kClass:
    case SymbolKind::kImpl:
    case SymbolKind::kType:
      return 7;
    case SymbolKind::kInterface:
    case SymbolKind::kTrait:
      return 8;
    case SymbolKind::kNamespace:
      return 9;
    case SymbolKind::kEnum:
      return 13;
    case SymbolKind::kImport:
      return 18;
    case SymbolKind::kEnumMember:
      return 20;
    case SymbolKind::kConstant:
    case SymbolKind::kMacro:
      return 21;
    case SymbolKind::kStruct:
    case SymbolKind::kUnion:
      return 22;
    default:
      return 6;
  }
}

Item ItemOf(const Suggestion& suggestion, const Range& typed, size_t rank) {
  Item item{.label = suggestion.name,
            .kind = suggestion.kind ? KindNumber(*suggestion.kind) : kText,
            .sort_text = fmt::format("{:04}", rank),
            .edit = {typed, suggestion.name}};
  if (const std::optional<Symbol>& symbol = suggestion.symbol) {
    const Document& document = *symbol->document;
    item.detail = symbol->Signature();
    item.doc =
        Abbreviate(DocOf(document.language(), symbol->definition(), document.text()), kLongestDoc);
  }
  return item;
}

}  // namespace

StatusOr<api::Completion::Result> Handle(Context& context, const api::Completion::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
  ASSIGN_OR_RETURN(const DocumentPtr document, context.snapshot().Load(path));
  ASSIGN_OR_RETURN(auto served, CompleteByServer(context, document, params));
  if (served) return *std::move(served);
  ASSIGN_OR_RETURN(const Outlined file, context.search().Open(path));
  const LineIndex& lines = file.document->lines();
  ASSIGN_OR_RETURN(
      const Suggestions found,
      Suggest(context.search(), file, params.cursor.OffsetIn(lines), !params.trigger.empty()));
  api::Completion::Result result{.is_partial = found.is_partial};
  for (const Suggestion& suggestion : found.items)
    result.items.push_back(ItemOf(suggestion, lines.RangeOf(found.typed), result.items.size()));
  return result;
}

}  // namespace tandem
