#include "clients/http/http_command.h"

#include "clients/cli/terminal.h"
#include "clients/http/endpoint.h"
#include "clients/http/rules.h"
#include "clients/http/token.h"

namespace tandem {
namespace {

std::vector<std::string> BridgeArguments(const Root& root, const McpOptions& mcp) {
  std::vector<std::string> arguments = {"--root", root.path(), "mcp", "--tools",
                                        std::string(kToolSetNames[static_cast<size_t>(mcp.tools)])};
  if (mcp.rights.read_only) arguments.emplace_back("--read-only");
  if (mcp.rights.no_shell) arguments.emplace_back("--no-shell");
  return arguments;
}

std::optional<http::Response> CheckToken(const http::Request& request, const std::string& token) {
  const std::string authorization = request.Header("authorization");
  if (http::Presents(authorization, token)) return std::nullopt;
  http::Response response = http::Refusal(
      401, "send the header Authorization: Bearer TOKEN, with the token that tandem http showed");
  response.headers.emplace_back("WWW-Authenticate",
                                authorization.empty()
                                    ? R"(Bearer realm="tandem")"
                                    : R"(Bearer realm="tandem", error="invalid_token")");
  return response;
}

Status Serve(const Address& address, const HttpOptions& options, const McpOptions& mcp) {
  const std::string token_file = JoinPath(address.locations.state, "http-token");
  std::optional<std::string> token;
  if (!options.no_auth) {
    RETURN_IF_ERROR(address.locations.PrepareState());
    ASSIGN_OR_RETURN(token, http::LoadToken(token_file));
  }
  EventLoop loop;
  http::Endpoint endpoint(loop, BridgeArguments(address.root, mcp),
                          std::chrono::seconds(options.idle_seconds));
  const auto screen = [&](const http::Request& request) {
    std::optional<http::Response> refusal = token ? CheckToken(request, *token) : std::nullopt;
    return refusal ? refusal : http::CheckForm(request);
  };
  ASSIGN_OR_RETURN(
      const std::unique_ptr<http::Server> server,
      http::Server::Listen(loop, {.port = options.port,
                                  .most_body_bytes = kMaxMessageBytes,
                                  .refuse = http::Refusal,
                                  .screen = screen,
                                  .serve = std::bind_front(&http::Endpoint::Serve, &endpoint)}));
  loop.OnTermination([&] { loop.Stop(); });
  Print(fmt::format("http://127.0.0.1:{}/mcp", server->port()));
  if (token) {
    Complain(fmt::format("send the header Authorization: Bearer {}", *token));
    Complain(fmt::format("the token is kept in {}", token_file));
  } else {
    Complain("there is no token, so every program and user on this machine can use these tools");
  }
  loop.Run();
  return OkStatus();
}

}  // namespace

int RunHttp(const Address& address, const HttpOptions& options, const McpOptions& mcp, bool json) {
  const Status outcome = Serve(address, options, mcp);
  return outcome.ok() ? kDone : Fail(outcome, json);
}

}  // namespace tandem
