// Only what tandem can honour is passed on: no command, nothing to resolve later, and no snippet.
#include "server/operations/server_completion.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "server/operations/language_servers.h"

namespace tandem {
namespace {

using Edit = api::Completion::Edit;
using Item = api::Completion::Item;

constexpr size_t kMostItems = 1000;
constexpr int kInvoked = 1;
constexpr int kTriggerCharacter = 2;
constexpr int kSnippet = 2;
constexpr int64_t kLastKind = 25;

std::optional<Edit> EditIn(const Json& edit, const LineIndex& lines) {
  const Json& range = Member(edit, edit.contains("insert") ? "insert" : "range");
  const std::optional<Range> parsed = lsp::ParseRange(range, ColumnUnit::kUtf16, &lines);
  if (!parsed) return std::nullopt;
  return Edit{*parsed, StringMember(edit, "newText")};
}

// `typed` is what an item without an edit replaces.
Item ItemIn(const Json& json, const LineIndex& lines, const Range& typed) {
  const Json& doc = Member(json, "documentation");
  const int64_t kind = IntegerMember(json, "kind").value_or(0);
  Item item{.label = StringMember(json, "label"),
            .kind = kind > 0 && kind <= kLastKind ? static_cast<int>(kind) : 0,
            .detail = StringMember(json, "detail"),
            .doc = doc.is_string() ? doc.get<std::string>() : StringMember(doc, "value"),
            .doc_is_markdown = Member(doc, "kind") == "markdown",
            .sort_text = StringMember(json, "sortText"),
            .filter_text = StringMember(json, "filterText")};
  const std::string inserted = StringMember(json, "insertText");
  item.edit = EditIn(Member(json, "textEdit"), lines)
                  .value_or(Edit{typed, inserted.empty() ? item.label : inserted});
  if (Member(json, "insertTextFormat") == kSnippet)
    item.edit.text.resize(std::min(item.edit.text.find_first_of("(<$"), item.edit.text.size()));
  for (const Json& other : Member(json, "additionalTextEdits")) {
    if (std::optional<Edit> edit = EditIn(other, lines)) item.other_edits.push_back(*edit);
  }
  return item;
}

// Whether `name` has the letters of `typed` in order, which is the most that editors accept.
bool MayFit(std::string_view name, std::string_view typed) {
  for (const char c : name) {
    if (!typed.empty() && ToLower(c) == ToLower(typed.front())) typed.remove_prefix(1);
  }
  return typed.empty();
}

}  // namespace

StatusOr<std::optional<api::Completion::Result>> CompleteByServer(
    Context& context, const DocumentPtr& document, const api::Completion::Params& params) {
  const std::string_view text = document->text();
  const LineIndex& lines = document->lines();
  const uint32_t offset = params.cursor.OffsetIn(lines);
  ByteRange typed{offset, offset};
  while (typed.begin > 0 && (IsWordByte(text[typed.begin - 1]) || text[typed.begin - 1] == '$'))
    --typed.begin;
  Json request = AtPosition(lines.PositionOf(offset));
  request["context"] = {{"triggerKind", kInvoked}};
  if (params.trigger == ".")
    request["context"] = {{"triggerKind", kTriggerCharacter}, {"triggerCharacter", "."}};
  // Not every server knows these as triggers, or would keep quiet after `a >`.
  const std::string_view before = text.substr(0, typed.begin);
  if (!params.trigger.empty() && !before.ends_with('.') && !before.ends_with("->") &&
      !before.ends_with("::")) {
    return std::nullopt;
  }
  ASSIGN_OR_RETURN(const ServerAnswer answer,
                   AskServer(context, document, "textDocument/completion", request));
  if (!answer.result.ok()) return std::nullopt;
  const Json& list = **answer.result;
  const Json& items = list.is_array() ? list : Member(list, "items");
  if (!items.is_array()) return std::nullopt;

  api::Completion::Result result{.is_partial = Member(list, "isIncomplete") == true};
  for (const Json& json : items) {
    Item item = ItemIn(json, lines, lines.RangeOf(typed));
    if (!item.edit.text.empty()) result.items.push_back(std::move(item));
  }
  if (result.items.size() <= kMostItems) return result;
  // Some servers send every name there is, and leave the choice to the editor.
  result.is_partial = true;
  std::erase_if(result.items, [&](const Item& item) {
    return !MayFit(item.filter_text.empty() ? item.label : item.filter_text, typed.In(text));
  });
  std::ranges::stable_sort(result.items, {}, &Item::sort_text);
  result.items.resize(std::min(result.items.size(), kMostItems));
  return result;
}

}  // namespace tandem
