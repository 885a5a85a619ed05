// How handlers put questions to language servers, without holding a thread.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/language/language_servers.h"
#include "server/context.h"

namespace tandem {

// The disk, and over it the unsaved text that the caller sees.
language::View ViewOf(Context& context);
language::Text TextOf(const DocumentPtr& document);

struct AskOptions {
  // Whether to start a server. Otherwise only one that is ready is asked.
  bool start = false;
  // Counted from the first time that this request asks.
  Clock::duration patience = std::chrono::seconds(1);
  // Other files that the server should know before it answers.
  std::vector<std::string> also_open;
};

struct ServerAnswer {
  std::string server;
  // The failure is kUnsupportedFormat if no server is there to ask, kRejected if it refused, and
  // otherwise tells why it is late or gone.
  StatusOr<std::shared_ptr<const Json>> result;
};

// Sends a request about `document`; `textDocument` is added to `params`. While the answer is due
// this fails, as Context::WaitFor does, and the handler returns that failure and is run again.
StatusOr<ServerAnswer> AskServer(Context& context, const DocumentPtr& document,
                                 std::string_view method, const Json& params,
                                 const AskOptions& options = {});
// The same without the wait, so that several questions can be out before AskServer waits for each.
void SendToServer(Context& context, const DocumentPtr& document, std::string_view method,
                  const Json& params, const AskOptions& options);

// Whether AskServer may have anyone to ask. It costs next to nothing.
bool IsServerRunning(Context& context, const std::string& path);

// `{"position": ...}`, in the UTF-16 that servers count in.
Json AtPosition(const Position& position);

struct Place {
  // A workspace path, or an absolute one for a file outside the root.
  std::string file;
  Range range;
  // Never null: a place that cannot be read, or that the caller may not see, is left out.
  DocumentPtr document;
};

// Those in a Location, or in a list of Location or LocationLink.
std::vector<Place> PlacesIn(Context& context, const Json& result);

}  // namespace tandem
