#include "server/lsp/documents.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

int64_t VersionIn(const Json& params) {
  return IntegerMember(Member(params, "textDocument"), "version").value_or(0);
}

}  // namespace

Documents::Documents(const Root& root, Editors& editors, EditorId id, const Json& initialize_params)
    : root_(root),
      editors_(editors),
      id_(id),
      buffers_(editors.attached[id].buffers),
      unit_(lsp::NegotiateColumnUnit(initialize_params)),
      root_as_spelled_(root.path()) {
  const std::string name = StringMember(Member(initialize_params, "clientInfo"), "name");
  editors.attached[id].name = name.empty() ? "editor" : Abbreviate(name, 100);
  for (const std::string& folder : lsp::FoldersOf(initialize_params)) {
    for (std::string_view above = folder; !above.empty(); above = ParentOf(above)) {
      if (root.Resolve(above).value_or("outside").empty()) root_as_spelled_ = above;
    }
  }
}

Documents::~Documents() { editors_.attached.erase(id_); }

StatusOr<std::string> Documents::PathIn(const Json& params) const {
  const std::string uri = StringMember(Member(params, "textDocument"), "uri");
  if (uri.empty()) return Error(ErrorCode::kInvalidInput, "textDocument.uri is missing");
  const std::optional<std::string> path = lsp::PathOfUri(uri);
  if (!path)
    return Error(ErrorCode::kUnsupportedFormat, "{} is not a local file", Abbreviate(uri, 200));
  return root_.Resolve(*path);
}

std::string Documents::UriOf(const std::string& path) const {
  const auto open = uris_.find(path);
  return open != uris_.end() ? open->second : lsp::UriOfPath(JoinPath(root_as_spelled_, path));
}

BufferPtr Documents::BufferAt(const std::string& path) const {
  const auto open = buffers_.find(path);
  return open == buffers_.end() ? nullptr : open->second;
}

Status Documents::Open(const std::string& path, const Json& params) {
  const Json& document = Member(params, "textDocument");
  if (!Member(document, "text").is_string())
    return Error(ErrorCode::kInvalidInput, "didOpen has no text");
  uris_[path] = StringMember(document, "uri");
  buffers_[path] = Buffer::Opened(std::make_shared<Document>(path, StringMember(document, "text")),
                                  VersionIn(params));
  return OkStatus();
}

Status Documents::Change(const std::string& path, const Json& params) {
  BufferPtr buffer = BufferAt(path);
  if (buffer == nullptr) {
    // A buffer that was dropped is good again once the editor sends its whole text.
    if (!uris_.contains(path) || !lsp::StartsWithWholeText(Member(params, "contentChanges")))
      return OkStatus();
    buffer = Buffer::Opened(std::make_shared<Document>(path, ""), 0);
  }
  StatusOr<std::string> text =
      lsp::ApplyChanges(buffer->document()->text(), Member(params, "contentChanges"), unit_);
  if (!text.ok()) {
    buffers_.erase(path);
    return text.status();
  }
  buffers_[path] = buffer->Changed(*std::move(text), VersionIn(params));
  return OkStatus();
}

void Documents::Save(const std::string& path) {
  if (const BufferPtr buffer = BufferAt(path)) buffers_[path] = buffer->Saved();
}

void Documents::Close(const std::string& path) {
  buffers_.erase(path);
  uris_.erase(path);
}

}  // namespace tandem
