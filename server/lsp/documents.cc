#include "server/lsp/documents.h"

#include <nlohmann/json.hpp>

#include "protocol/base/file.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr size_t kMostHandedFiles = 1000;
constexpr size_t kMostHandedInFile = 200;
constexpr size_t kLongestHandedMessage = 1000;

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
  return PathOf(StringMember(Member(params, "textDocument"), "uri"));
}

StatusOr<std::string> Documents::PathOf(const std::string& uri) const {
  if (uri.empty()) return Error(ErrorCode::kInvalidInput, "the document's uri is missing");
  const std::optional<std::string> path = lsp::PathOfUri(uri);
  if (!path)
    return Error(ErrorCode::kUnsupportedFormat, "{} is not a local file", Abbreviate(uri, 200));
  return root_.Resolve(*path);
}

std::string Documents::UriOf(const std::string& path) const {
  if (path.starts_with('/')) return lsp::UriOfPath(path);
  const auto open = uris_.find(path);
  return open != uris_.end() ? open->second : lsp::UriOfPath(JoinPath(root_as_spelled_, path));
}

BufferPtr Documents::BufferAt(const std::string& path) const {
  const auto open = buffers_.find(path);
  return open == buffers_.end() ? nullptr : open->second;
}

std::map<std::string, int64_t> Documents::Versions() const {
  std::map<std::string, int64_t> versions;
  for (const auto& [path, buffer] : buffers_) versions[path] = buffer->version();
  return versions;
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
  editors_.attached[id_].handed.erase(path);
}

void Documents::TakeDiagnostics(const std::string& path, const Json& params) {
  const BufferPtr buffer = BufferAt(path);
  const std::optional<int64_t> version = IntegerMember(params, "version");
  const Json& list = Member(params, "diagnostics");
  if (!list.is_array() || (version && (buffer == nullptr || buffer->version() != *version))) return;
  HandedDiagnostics handed{
      .document = buffer ? buffer->document() : nullptr, .handed_ns = NowNs(), .unit = unit_};
  for (const Json& item : list) {
    std::optional<Diagnostic> diagnostic =
        lsp::ParseDiagnostic(item, unit_, buffer ? &handed.document->lines() : nullptr);
    if (!diagnostic) continue;
    diagnostic->message = Abbreviate(diagnostic->message, kLongestHandedMessage);
    diagnostic->source = Abbreviate(diagnostic->source, 100);
    handed.diagnostics.push_back(*std::move(diagnostic));
  }
  if (handed.diagnostics.size() > kMostHandedInFile) {
    std::ranges::stable_sort(handed.diagnostics, {}, &Diagnostic::severity);
    handed.diagnostics.resize(kMostHandedInFile);
    handed.diagnostics.shrink_to_fit();
  }
  auto& all = editors_.attached[id_].handed;
  all.erase(path);
  if (buffer == nullptr && (handed.diagnostics.empty() || all.size() >= kMostHandedFiles)) return;
  all[path] = std::make_shared<HandedDiagnostics>(std::move(handed));
}

}  // namespace tandem
