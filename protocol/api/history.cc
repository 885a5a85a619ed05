#include "protocol/api/history.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr size_t kFilesShownAsText = 10;

}  // namespace

void History::Params::Declare(Fields& fields) {
  fields.Add("transaction", transaction, "Show this one, with its diff").AtLeast(1).Positional();
  fields.Add("path", path, "Only edits to this file or folder").Path();
  fields.Add("limit", limit, "Most transactions to return").AtLeast(1);
}

std::string History::Result::ToText() const {
  if (transactions.empty()) return "No transactions.\n";
  std::string text;
  for (const Transaction& transaction : transactions) {
    const std::string time = FormatTime(transaction.time_ms);
    text +=
        fmt::format("{} {}Z {}{}{}\n", transaction.number, time.substr(0, time.find('.')),
                    EscapeControls(transaction.author),
                    transaction.state == "committed" ? "" : fmt::format(" [{}]", transaction.state),
                    transaction.description.empty()
                        ? ""
                        : ": " + EscapeControls(Abbreviate(transaction.description, 200)));
    const size_t shown = std::min(transaction.files.size(), kFilesShownAsText);
    for (size_t i = 0; i < shown; ++i) text += fmt::format("  {}\n", transaction.files[i].ToText());
    if (shown < transaction.files.size())
      text += fmt::format("  and {} more\n", transaction.files.size() - shown);
  }
  return text + detail.diff.value_or("");
}

void History::Result::ToJson(Json& data) const {
  data = {{"hasMore", has_more}, {"transactions", Json::array()}};
  for (const Transaction& transaction : transactions) {
    Json files = Json::array();
    for (const ChangedFile& file : transaction.files) file.ToJson(files.emplace_back());
    data["transactions"].push_back({{"transaction", transaction.number},
                                    {"time", FormatTime(transaction.time_ms)},
                                    {"author", transaction.author},
                                    {"description", transaction.description},
                                    {"kind", transaction.kind},
                                    {"state", transaction.state},
                                    {"files", std::move(files)}});
  }
  if (detail.diff) data["diff"] = *detail.diff;
}

void History::Result::Cut(size_t keep) {
  if (detail.diff) return detail.Cut(keep);
  if (transactions.size() <= 1) return;
  transactions.resize(std::max<size_t>(keep, 1));
  has_more = true;
}

std::string History::Result::Omitted() const {
  return has_more ? "older transactions not shown; raise limit or budget, or pass path"
                  : detail.Omitted();
}

}  // namespace tandem::api
