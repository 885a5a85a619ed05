#include "server/daemon.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "protocol/base/heap.h"
#include "protocol/framing.h"
#include "protocol/hello.h"
#include "protocol/jsonrpc.h"
#include "protocol/seat.h"
#include "server/lsp/lsp_session.h"
#include "server/mcp/mcp_session.h"
#include "server/root_check.h"
#include "server/socket_watch.h"
#include "shell/keeper.h"
#include "shell/processes.h"
#include "shell/registry.h"

namespace tandem {
namespace {

// How long agents are kept waiting for editors that were attached to the daemon before this one.
constexpr auto kWaitForEditors = std::chrono::seconds(3);

// 0 if there is no such file, and nothing if the file system cannot tell just now.
std::optional<ino_t> InodeAt(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 && errno != ENOENT) return std::nullopt;
  return info.st_ino;
}

StatusOr<Descriptor> Listen(const Locations& locations) {
  // Whoever made one that is still there has lost the lock, and so is dead.
  unlink(locations.socket.c_str());
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const auto bind_to = [&](const sockaddr_un& address) {
    return bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
  };
  // The file that `bind` makes takes this mode.
  if (!listener.valid() || fchmod(listener.get(), S_IRUSR | S_IWUSR) != 0 ||
      locations.WithSocketAddress(bind_to) != 0 || listen(listener.get(), SOMAXCONN) != 0) {
    return ErrnoError(errno, "listen on", locations.socket);
  }
  return listener;
}

class Daemon {
 public:
  Daemon(const Root& root, const Locations& locations, Settings settings)
      : workspace_(root, locations, std::move(settings), readers_,
                   [this] { loop_.Post([this] { OnIndexProgress(); }); }),
        dispatcher_(loop_, workspace_, editors_, readers_) {}

  void Serve(Descriptor listener, const std::function<void()>& on_listening) {
    socket_inode_ = InodeAt(workspace_.locations().socket).value_or(0);
    WatchSocket();
    on_listening();
    editors_.announce_shells = [this] { loop_.Post([this] { OnShellsChanged(); }); };
    AwaitEditors();
    loop_.OnTermination([this] { Stop("it was signalled"); });
    loop_.Accept(std::move(listener),
                 [this](Descriptor socket) { OnConnection(std::move(socket)); });
    OnClientsChanged();
    loop_.Run();

    if (HasItsSocket()) unlink(workspace_.locations().socket.c_str());
    for (auto& [id, connection] : connections_) {
      if (connection.session != nullptr) connection.session->Abandon();
    }
    dispatcher_.Stop();
    readers_.Join();
    // An edit that has just finished still gets its reply.
    loop_.Drain();
    for (auto& [id, connection] : connections_) connection.channel->Close();
  }

 private:
  struct Connection {
    std::shared_ptr<Channel> channel;
    Framer framer{Framer::Style::kLines};
    bool is_kept = false;
    bool is_editor = false;
    // Null until its hello.
    std::shared_ptr<Session> session;
  };

  void Stop(std::string_view reason) {
    if (std::exchange(stopping_, true)) return;
    Log(LogLevel::kInfo, "stopping: {}", reason);
    loop_.Stop();
  }

  bool HasItsSocket() const {
    return InodeAt(workspace_.locations().socket).value_or(socket_inode_) == socket_inode_;
  }

  // Without it, newcomers either wait for the lock in vain or, if that has gone too, start a second
  // daemon, which does not see the first one's editors.
  void WatchSocket() {
    socket_watch_.emplace(loop_, workspace_.locations().socket, [this] {
      if (!HasItsSocket()) Stop("its socket has been removed");
    });
  }

  void AwaitEditors() {
    awaited_editors_ = Seat::TakenByEditors(workspace_.locations());
    dispatcher_.SetHolding(!awaited_editors_.empty());
    if (awaited_editors_.empty()) return;
    editors_timer_ = loop_.After(kWaitForEditors, [this] {
      Log(LogLevel::kWarning,
          "an editor has not reconnected; its unsaved text is not seen until it does");
      CheckOnMissingEditors();
      dispatcher_.SetHolding(false);
    });
  }

  // One that exits instead of reconnecting only gives up its seat.
  void CheckOnMissingEditors() {
    const std::set<std::string> taken = Seat::TakenByEditors(workspace_.locations());
    std::erase_if(awaited_editors_, [&](const std::string& seat) { return !taken.contains(seat); });
    editors_.some_missing = !awaited_editors_.empty();
    if (editors_.some_missing)
      editors_timer_ = loop_.After(kWaitForEditors, [this] { CheckOnMissingEditors(); });
  }

  void OnEditorCaughtUp(const std::string& seat) {
    awaited_editors_.erase(seat);
    if (!awaited_editors_.empty()) return;
    editors_timer_ = nullptr;
    editors_.some_missing = false;
    dispatcher_.SetHolding(false);
  }

  void OnConnection(Descriptor socket) {
    if (!IsPeerThisUser(socket.get()))
      return Log(LogLevel::kWarning, "refused a connection from another user");
    const pid_t peer = PeerProcess(socket.get());
    const std::shared_ptr<Channel> channel = loop_.Adopt(std::move(socket));
    const EditorId id = ++last_id_;
    connections_[id].channel = channel;
    // One that has gone already may have left the connection to a child.
    connections_[id].is_kept = peer != 0 && (!shell::FindProcess(peer) || shell::IsKept(peer));
    channel->Start(
        {[this, id](std::string_view bytes) { OnBytes(id, bytes); }, [this, id] { Drop(id); }});
  }

  void OnBytes(EditorId id, std::string_view bytes) {
    if (stopping_) return;
    Connection& connection = connections_.at(id);
    connection.framer.Feed(bytes);
    while (const std::optional<StatusOr<std::string>> line = connection.framer.Next()) {
      if (connection.session == nullptr) {
        if (!Greet(id, connection, line->value_or(""))) return Drop(id);
      } else if (line->ok()) {
        connection.session->Receive(**line);
      } else {
        connection.session->Send(rpc::Unreadable(line->status()));
      }
    }
    if (connection.is_editor) OnEditorActivity();
  }

  // Returns whether the conversation goes on.
  bool Greet(EditorId id, Connection& connection, std::string_view line) {
    const StatusOr<Hello> hello = Hello::Decode(line);
    Welcome welcome = Judge(hello);
    welcome.pid = getpid();
    welcome.root = workspace_.root().path();
    welcome.clients = static_cast<int64_t>(ClientCount());
    connection.channel->Send(welcome.Encode() + '\n');
    if (welcome.verdict != Welcome::Verdict::kAccepted || hello->purpose == Purpose::kStatus)
      return false;

    const Services services{loop_, workspace_, dispatcher_, editors_};
    Caller caller{.id = id,
                  .name = hello->name,
                  .seat = hello->seat,
                  .rights = {hello->read_only, hello->no_shell},
                  .tools = hello->tools,
                  .is_kept = connection.is_kept,
                  .counts_by_api = hello->tools == ToolSet::kVscode,
                  .environment = std::make_shared<const std::map<std::string, std::string>>(
                      hello->environment)};
    if (hello->purpose == Purpose::kLsp) {
      caller.kind = Caller::Kind::kEditor;
      connection.is_editor = true;
      connection.session =
          std::make_shared<LspSession>(services, connection.channel, caller,
                                       [this, seat = hello->seat] { OnEditorCaughtUp(seat); });
    } else {
      caller.kind =
          hello->purpose == Purpose::kMcp ? Caller::Kind::kAgent : Caller::Kind::kCommandLine;
      connection.session =
          std::make_shared<McpSession>(services, held_calls_, connection.channel, caller);
    }
    OnClientsChanged();
    return true;
  }

  Welcome Judge(const StatusOr<Hello>& hello) {
    using enum Welcome::Verdict;
    if (!hello.ok()) return {kRefused, std::string(MessageOf(hello.status()))};
    if (hello->purpose == Purpose::kStatus) return {};
    const char* outdated = hello->build.IsNewerThan(Build::Current())
                               ? "a newer tandem is installed"
                           : workspace_.settings().IsOutdated() ? "the settings have changed"
                                                                : nullptr;
    if (hello->purpose == Purpose::kStop ||
        (outdated != nullptr && ClientCount() == 0 && workspace_.shells().List().empty())) {
      Stop(hello->purpose == Purpose::kStop ? "it was asked to" : outdated);
      return {kRetiring};
    }
    if (hello->protocol != kSocketProtocol || hello->purpose == Purpose::kUnknown) {
      return {kRefused,
              fmt::format("tandem {} cannot talk to the running daemon, which is {}; use one "
                          "version throughout, or run `tandem daemon stop`",
                          hello->build.version, ProductVersion())};
    }
    if (outdated == nullptr) return {};
    return {
        kAccepted,
        fmt::format("{} since the daemon started, but {}; `tandem daemon stop` restarts it",
                    outdated, ClientCount() > 0 ? "others are using it" : "it has open shells")};
  }

  void Drop(EditorId id) {
    Connection& connection = connections_.at(id);
    const bool was_client = connection.session != nullptr;
    if (connection.is_editor) OnEditorActivity();
    connection.channel->Close();
    connections_.erase(id);
    if (was_client) OnClientsChanged();
  }

  void OnEditorActivity() {
    for (const auto& [id, connection] : connections_) {
      if (connection.session != nullptr) connection.session->OnEditorActivity();
    }
  }

  size_t ClientCount() const {
    return std::count_if(connections_.begin(), connections_.end(),
                         [](const auto& entry) { return entry.second.session != nullptr; });
  }

  void OnClientsChanged() {
    idle_timer_ = nullptr;
    if (ClientCount() > 0) return;
    idle_timer_ = loop_.After(std::chrono::seconds(workspace_.settings().idle_seconds), [this] {
      const bool is_busy = std::ranges::any_of(workspace_.shells().List(), &shell::Summary::busy);
      is_busy ? OnClientsChanged() : Stop("it has been idle");
    });
    StopIfRootIsGone();
  }

  void StopIfRootIsGone() {
    if (ClientCount() == 0 && !CheckRootExists(workspace_.root()).ok()) Stop("the root is gone");
  }

  void OnShellsChanged() {
    for (const auto& [id, editor] : editors_.attached) {
      if (editor.on_shells_changed) editor.on_shells_changed();
    }
  }

  void OnIndexProgress() {
    if (stopping_) return;
    dispatcher_.OnIndexProgress();
    for (const auto& [id, connection] : connections_) {
      if (connection.session != nullptr) connection.session->OnIndexProgress();
    }
    const IndexProgress progress = workspace_.model().progress();
    if (progress.is_substantial()) indexing_ = true;
    if (progress.complete() && std::exchange(indexing_, false)) {
      Log(LogLevel::kInfo, "the index is complete");
      // Indexing leaves much freed memory behind.
      readers_.Post(ReturnFreeMemory);
    }
    StopIfRootIsGone();
  }

  EventLoop loop_;
  // More than the cores, so that a quick query need not wait for slow ones.
  ThreadPool readers_{"read", CoreCount() + 4};
  Workspace workspace_;
  Editors editors_;
  Dispatcher dispatcher_;
  HeldCalls held_calls_{loop_};

  std::map<EditorId, Connection> connections_;
  EditorId last_id_ = 0;
  std::set<std::string> awaited_editors_;
  EventLoop::Timer editors_timer_;
  EventLoop::Timer idle_timer_;
  ino_t socket_inode_ = 0;
  std::optional<SocketWatch> socket_watch_;
  bool indexing_ = true;
  bool stopping_ = false;
};

}  // namespace

Status RunDaemon(const Root& root, const Locations& locations, Descriptor /*lock*/,
                 const std::function<void()>& on_listening) {
  // A full disk and a vanished client are errors to report, not reasons to die.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  TuneHeap();
  ASSIGN_OR_RETURN(Settings settings, Settings::Load(locations.user, root));
  RETURN_IF_ERROR(OpenLog(locations.log, {.level = settings.log_level}));
  Log(LogLevel::kInfo, "tandem {} serves {} as process {}", Build::Current().version, root.path(),
      getpid());
  for (const std::string& warning : settings.warnings) Log(LogLevel::kWarning, "{}", warning);

  // These die with the daemon that made them.
  std::error_code ignored;
  std::filesystem::remove_all(locations.questions, ignored);
  std::filesystem::remove_all(locations.scratch, ignored);
  Daemon daemon(root, locations, std::move(settings));
  ASSIGN_OR_RETURN(Descriptor listener, Listen(locations));
  daemon.Serve(std::move(listener), on_listening);
  return OkStatus();
}

}  // namespace tandem
