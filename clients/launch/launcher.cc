#include "clients/launch/launcher.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "clients/cli/terminal.h"
#include "clients/launch/arguments.h"
#include "clients/launch/extension.h"
#include "clients/launch/switches.h"
#include "protocol/base/environment.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "shell/child.h"

namespace tandem::launch {
namespace {

// Another launch that holds the lock is doing the same work.
constexpr auto kPatience = std::chrono::seconds(2);
// File systems stamp by a clock that ticks this slowly at worst.
constexpr int64_t kTickNs = 20'000'000;
constexpr size_t kLongestWrapper = 4096;

bool IsProgram(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

bool IsThisProgram(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(path, "/proc/self/exe", ignored);
}

// tandem itself, or a script that calls it, as when one is installed under the client's name.
bool LeadsBackHere(const std::string& path) {
  const StatusOr<FileBytes> script = ReadFile(path, kLongestWrapper);
  if (!script.ok() || !script->bytes.starts_with("#!")) return IsThisProgram(path);
  return std::ranges::any_of(Split(script->bytes, '\n'), [](std::string_view line) {
    line = line.substr(0, line.find('#'));
    return line.find(kLauncherName) != std::string_view::npos ||
           line.find("tandem launch") != std::string_view::npos;
  });
}

// The editor puts the real command first: a program, or Node and a script.
std::vector<std::string> PeelCommand(std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments[0].find('/') == std::string::npos) return {};
  const std::string_view name = NameOfFile(arguments[0]);
  if (!IsProgram(arguments[0])) {
    // An update has removed it, and it is no prompt.
    if (!arguments[0].starts_with('/') || name != "claude") return {};
    Complain(fmt::format("{} cannot be run, so another claude is looked for", arguments[0]));
    arguments.erase(arguments.begin());
    return {};
  }
  // Any other relative path is more likely a prompt.
  if (!arguments[0].starts_with('/') && name.find("claude") == std::string_view::npos) return {};
  const bool has_script = (name == "node" || name == "nodejs" || name == "bun") &&
                          arguments.size() > 1 && access(arguments[1].c_str(), F_OK) == 0;
  const auto end = arguments.begin() + (has_script ? 2 : 1);
  std::vector<std::string> command(arguments.begin(), end);
  arguments.erase(arguments.begin(), end);
  return command;
}

StatusOr<std::vector<std::string>> RealCommand(const std::vector<std::string>& peeled) {
  if (const std::string chosen = Variable("CLAUDE_REAL_BIN"); !chosen.empty()) {
    const std::string path =
        shell::FindProgram(chosen, {{"PATH", Variable("PATH")}}).value_or(chosen);
    if (IsProgram(path) && !LeadsBackHere(path)) return std::vector{path};
    return Error(ErrorCode::kPathNotFound,
                 "CLAUDE_REAL_BIN is {}, which is not the client's program", chosen);
  }
  if (!peeled.empty() && !IsThisProgram(peeled[0])) return peeled;
  const std::string folders =
      fmt::format("{}/.local/bin:/usr/local/bin:/usr/bin:/opt/homebrew/bin:{}", Variable("HOME"),
                  Variable("PATH"));
  for (const std::string_view folder : Split(folders, ':')) {
    const std::string path = JoinPath(folder, "claude");
    if (path.starts_with('/') && IsProgram(path) && !LeadsBackHere(path)) return std::vector{path};
  }
  return Error(ErrorCode::kPathNotFound,
               "claude was not found; pass its path first, or set CLAUDE_REAL_BIN");
}

// Reading a bundle of some megabytes would cost more than all the rest of a launch. So a launch
// that finds nothing to do leaves a note of all that it depended on, and the next compares that.
class Note {
 public:
  Note(const UserLocations& user, const std::string& extension)
      : path_(JoinPath(user.caches, fmt::format("launch/{:016x}", StableHash(extension)))) {}

  void Add(std::string_view fact) { facts_ += fmt::format("{}\n", fact); }
  void AddFile(const std::string& path) {
    struct stat info {};
    const FileStamp stamp = stat(path.c_str(), &info) == 0 ? StampOf(info) : FileStamp();
    is_settled_ = is_settled_ && stamp.changed_ns < NowNs() - kTickNs;
    Add(fmt::format("{} {} {} {}", path, stamp.inode, stamp.size, stamp.changed_ns));
  }

  bool IsUnchanged() const {
    const StatusOr<FileBytes> last = ReadFile(path_, facts_.size());
    return last.ok() && last->bytes == facts_;
  }
  void Leave() const {
    if (is_settled_ && CreatePrivateFolder(std::string(ParentOf(path_))).ok())
      WritePrivateFile(path_, facts_).IgnoreError();
  }

 private:
  const std::string path_;
  std::string facts_;
  bool is_settled_ = true;
};

// Returns whether there was nothing to do or to say.
bool Reconcile(const UserLocations& user, const editing::ManagedFile& file) {
  const StatusOr<editing::ReconciledFile> result =
      ReconcileFile({PatchJournalOf(user), kPatience}, file);
  if (!result.ok()) {
    Complain(fmt::format("not patched: {}", MessageOf(result.status())));
    return false;
  }
  bool is_quiet = result->changes.empty();
  for (const editing::Reconciled::Outcome& outcome : result->outcomes) {
    if (outcome.failure.ok()) continue;
    Complain(
        fmt::format("skipped {} in {}: {}", outcome.name, file.path, MessageOf(outcome.failure)));
    is_quiet = false;
  }
  return is_quiet;
}

void ReconcileExtensions(const std::vector<std::string>& paths, bool is_on, bool summarizes) {
  const StatusOr<UserLocations> user = UserLocations::FromEnvironment();
  if (!user.ok()) return Complain(MessageOf(user.status()));
  const BuiltInFeatures wanted{
      .context_icon = is_on && IsSwitchedOn("CC_PATCH_CONTEXT_ICON", true),
      .thinking = is_on && summarizes && IsSwitchedOn("CC_PATCH_THINKING", false),
      .md_copy = is_on && IsSwitchedOn("CC_PATCH_MD_COPY", true)};
  const std::vector<std::string> extensions = FindExtensions(*user, paths);
  if (extensions.empty()) return;
  const StatusOr<std::vector<DeclaredPatch>> declared = LoadDeclaredPatches(*user);
  if (!declared.ok()) Complain(MessageOf(declared.status()));

  for (const std::string& extension : extensions) {
    std::vector<editing::ManagedFile> files = FilesOfExtension(extension, *user, wanted);
    Note note(*user, extension);
    for (DeclaredPatch& patch : declared.value_or(std::vector<DeclaredPatch>())) {
      if (!patch.in_extension) continue;
      patch.feature.enabled = patch.feature.enabled && is_on;
      AddFeature(files, JoinPath(extension, patch.file), patch.feature, kExtensionSnapshot);
      note.AddFile(patch.payload_file);
    }
    for (const std::string& path : {std::string("/proc/self/exe"), user->settings,
                                    MdCopyPayload(*user, "js"), MdCopyPayload(*user, "css")})
      note.AddFile(path);
    for (const editing::ManagedFile& file : files) {
      note.AddFile(file.path);
      for (const editing::Feature& feature : file.features)
        note.Add(fmt::format("{} {}", feature.name, feature.enabled));
    }
    if (note.IsUnchanged()) continue;
    bool is_quiet = true;
    for (const editing::ManagedFile& file : files) is_quiet = Reconcile(*user, file) && is_quiet;
    if (is_quiet) note.Leave();
  }
}

}  // namespace

int Launch(std::vector<std::string> arguments) {
  const std::vector<std::string> peeled = PeelCommand(arguments);
  StatusOr<std::vector<std::string>> command = RealCommand(peeled);
  if (!command.ok()) return Fail(command.status(), /*json=*/false);

  const bool is_on = IsSwitchedOn("CC_WORKAROUNDS", true);
  const bool summarizes = ThinkingDisplay() == "summarized";
  if (is_on && summarizes && Variable("MAX_THINKING_TOKENS") != "0") AskForThinking(arguments);
  if (IsSwitchedOn("CC_RECONCILE", true)) {
    std::vector<std::string> paths = peeled;
    paths.insert(paths.end(), command->begin(), command->end());
    const auto on_size_limit = std::signal(SIGXFSZ, SIG_IGN);
    try {
      ReconcileExtensions(paths, is_on, summarizes);
    } catch (const std::exception& error) {
      Complain(fmt::format("not patched: {}", error.what()));
    }
    std::signal(SIGXFSZ, on_size_limit);
  }

  command->insert(command->end(), arguments.begin(), arguments.end());
  execv(command->front().c_str(), shell::PointersTo(*command).data());
  return Fail(ErrnoError(errno, "start", command->front()), /*json=*/false);
}

}  // namespace tandem::launch
