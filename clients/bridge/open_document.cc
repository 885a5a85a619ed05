#include "clients/bridge/open_document.h"

#include <nlohmann/json.hpp>

#include "protocol/base/encoding.h"
#include "protocol/base/file.h"
#include "protocol/jsonrpc.h"

namespace tandem {

OpenDocument::OpenDocument(std::string path, const Json& item)
    : path_(std::move(path)),
      uri_(StringMember(item, "uri")),
      language_(StringMember(item, "languageId")),
      version_(IntegerMember(item, "version").value_or(0)),
      text_(StringMember(item, "text")) {
  CompareWithDisk();
}

Status OpenDocument::Change(const Json& params, ColumnUnit unit) {
  ASSIGN_OR_RETURN(text_, lsp::ApplyChanges(text_, Member(params, "contentChanges"), unit));
  version_ = IntegerMember(Member(params, "textDocument"), "version").value_or(0);
  // An editor that reloads a file reports it as a change.
  CompareWithDisk();
  return OkStatus();
}

void OpenDocument::CompareWithDisk() {
  // The same text is no larger than this, even as UTF-16 with a BOM and CRLF.
  StatusOr<FileBytes> file = ReadFile(path_, 4 * (text_.size() + 2));
  if (!file.ok()) return;
  std::optional<DecodedText> disk = Decode(std::move(file->bytes));
  if (disk && AsEditorsKeepIt(disk->text) == AsEditorsKeepIt(text_)) clean_text_ = text_;
}

std::vector<std::string> OpenDocument::Replay() const {
  const Json document = {{"uri", uri_}, {"version", version_}};
  Json item = document;
  item["languageId"] = language_;
  item["text"] = clean_text_.value_or(text_);
  std::vector<std::string> messages = {
      rpc::Notification("textDocument/didOpen", {{"textDocument", item}})};
  if (!clean_text_) return messages;
  messages.push_back(rpc::Notification("textDocument/didSave", {{"textDocument", document}}));
  messages.push_back(rpc::Notification(
      "textDocument/didChange",
      {{"textDocument", document}, {"contentChanges", Json::array({{{"text", text_}}})}}));
  return messages;
}

}  // namespace tandem
