#include "clients/http/bridge_process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "shell/child.h"

namespace tandem::http {
namespace {

StatusOr<pid_t> Spawn(std::vector<std::string> arguments, int input, int output) {
  arguments.insert(arguments.begin(), "tandem");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, "/proc/self/exe", &actions, nullptr,
                                shell::PointersTo(arguments).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return ErrnoError(error, "start", "tandem mcp");
  return pid;
}

}  // namespace

StatusOr<std::unique_ptr<BridgeProcess>> BridgeProcess::Start(EventLoop& loop,
                                                              std::vector<std::string> arguments,
                                                              Handlers handlers) {
  ASSIGN_OR_RETURN(shell::SocketPair input, shell::SocketPair::Create());
  ASSIGN_OR_RETURN(shell::SocketPair output, shell::SocketPair::Create());
  ASSIGN_OR_RETURN(const pid_t pid,
                   Spawn(std::move(arguments), input.theirs.get(), output.theirs.get()));
  std::unique_ptr<BridgeProcess> process(new BridgeProcess());
  process->pid_ = pid;
  process->input_ = loop.Adopt(std::move(input.ours));
  process->output_ = loop.Adopt(std::move(output.ours));
  const auto on_bytes = [&framer = process->framer_,
                         on_message = std::move(handlers.on_message)](std::string_view bytes) {
    framer.Feed(bytes);
    while (const std::optional<StatusOr<std::string>> text = framer.Next()) {
      if (text->ok()) on_message(Json::parse(**text, nullptr, /*allow_exceptions=*/false));
    }
  };
  process->output_->Start({on_bytes, std::move(handlers.on_end)});
  return process;
}

BridgeProcess::~BridgeProcess() {
  input_->Close();
  output_->Close();
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

}  // namespace tandem::http
