#pragma once

#include <functional>
#include <map>
#include <optional>

#include "server/lsp/buffer_editor.h"
#include "server/lsp/documents.h"
#include "server/lsp/progress.h"
#include "server/session.h"

namespace tandem {

// Translates LSP for the dispatcher. `shutdown` and `exit` never get here: they end the bridge.
class LspSession : public Session {
 public:
  // `on_caught_up` is called once the editor's buffers are all here.
  LspSession(const Services& services, std::shared_ptr<Channel> channel, Caller caller,
             std::function<void()> on_caught_up)
      : Session(services, std::move(channel), std::move(caller)),
        on_caught_up_(std::move(on_caught_up)) {}

  void Receive(std::string_view message) override;
  void OnIndexProgress() override;

 private:
  Json Initialize(const Json& params);
  void OfferEditsAndQuestions(const Json& capabilities);
  void Configure(const Json& settings);
  void OnRequest(const Json& request);
  Status OnDocumentRequest(const Json& request, const std::string& method);
  void OnNotification(const std::string& method, const Json& params);
  void OnDocumentNotification(const std::string& method, const Json& params);

  // Calls the operation, and responds with its result as `translate` puts it.
  template <class Op, class Translate>
  void Ask(const Json& id, typename Op::Params params, Translate translate);
  void RespondWithFailure(const Json& id, const Status& failure);

  void CheckSyntax(const std::string& path);
  void Publish(const std::string& path, const Json& diagnostics);

  const std::function<void()> on_caught_up_;
  // Set by `initialize`; the last two only if the editor is capable of them.
  std::optional<Documents> documents_;
  std::optional<ProgressReporter> progress_;
  std::optional<BufferEditor> buffer_editor_;
  bool initialized_ = false;
  bool takes_symbol_trees_ = false;
  bool takes_markdown_ = false;

  // For each path, the check that is due, or else the one under way.
  struct Check {
    EventLoop::Timer due;
    Cancellation under_way;
  };
  std::map<std::string, Check> checks_;
};

}  // namespace tandem
