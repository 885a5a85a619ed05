#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/lsp/buffer_editor.h"
#include "server/lsp/diagnostic_feed.h"
#include "server/lsp/event_feed.h"
#include "server/lsp/exchange.h"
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
  void OfferEditsAndQuestions();
  void OfferPluginFeatures();
  void Configure(const Json& settings);
  void ReportProgress();
  // Shows or logs a message.
  void Tell(std::string_view method, lsp::MessageType type, const std::string& message);

  void OnRequest(const Json& request);
  void Respond(const Json& id, const Status& outcome, const api::Notes& notes,
               const std::function<Json(const lsp::Peer&)>& translate);
  void RespondWithFailure(const Json& id, const Status& failure);

  void OnNotification(const std::string& method, const Json& params);
  void OnDocumentNotification(const std::string& method, const Json& params);

  const std::function<void()> on_caught_up_;
  // Set by `initialize`; the last three only if the editor is capable of them.
  EditorTraits traits_;
  std::optional<Documents> documents_;
  std::shared_ptr<DiagnosticFeed> feed_;
  std::optional<ProgressReporter> progress_;
  std::optional<BufferEditor> buffer_editor_;
  std::optional<EventFeed> events_;
  bool initialized_ = false;
};

}  // namespace tandem
