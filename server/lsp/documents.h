#pragma once

#include <map>
#include <optional>
#include <string>

#include "protocol/json.h"
#include "server/editors.h"

namespace tandem {

// Keeps one editor's buffers in step with its notifications, and maps its URIs to workspace paths
// and back. Editors escape URIs differently, so a file is known by its path and answered in the
// editor's own spelling.
class Documents {
 public:
  // The editor is attached for as long as this lives.
  Documents(const Root& root, Editors& editors, EditorId id, const Json& initialize_params);
  Documents(const Documents&) = delete;
  Documents& operator=(const Documents&) = delete;
  ~Documents();

  ColumnUnit unit() const { return unit_; }

  // The file that `params.textDocument` names.
  StatusOr<std::string> PathIn(const Json& params) const;
  StatusOr<std::string> PathOf(const std::string& uri) const;
  // Also takes the absolute path of a file outside the root.
  std::string UriOf(const std::string& path) const;
  BufferPtr BufferAt(const std::string& path) const;
  // Of the open documents, by path.
  std::map<std::string, int64_t> Versions() const;

  Status Open(const std::string& path, const Json& params);
  // After a failure the buffer is dropped, since it can no longer be trusted.
  Status Change(const std::string& path, const Json& params);
  void Save(const std::string& path);
  void Close(const std::string& path);
  // Takes the parameters of `tandem/publishDiagnostics`.
  void TakeDiagnostics(const std::string& path, const Json& params);

 private:
  const Root& root_;
  Editors& editors_;
  const EditorId id_;
  std::map<std::string, BufferPtr>& buffers_;
  const ColumnUnit unit_;
  // The root as the editor reaches it, which may be through a symbolic link.
  std::string root_as_spelled_;
  std::map<std::string, std::string> uris_;
};

}  // namespace tandem
