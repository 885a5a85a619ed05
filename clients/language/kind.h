// The kinds of language server: which files each serves, how to start it, and how it behaves.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/language/config.h"
#include "protocol/base/path.h"
#include "shell/child.h"

namespace tandem::language {

// How servers depart from what LSP leads one to expect.
enum class Habit {
  kNone,
  // Knows only the files that have been open, says nothing of a text that it has seen, and takes a
  // header for unchanged if its size and its second are.
  kClangd,
  // Answers wrongly until it says that it is quiescent, and reads changed files some time later.
  kRustAnalyzer,
  // Watches the disk by itself, some time later, and gives reliable diagnostics only by a command.
  kTsserver,
};

// Where a server is to run.
struct Site {
  const Root& root;
  // Absolute: the root, or a project in it.
  std::string folder;
  // A folder for the server's own files.
  std::string cache;
  Environment environment;
  bool trusted = false;
};

struct Launch {
  shell::Program program;
  Habit habit = Habit::kNone;
  // JSON objects.
  std::string settings = "{}";
  std::string initialization_options = "{}";
  // Written before it starts, by absolute path.
  std::map<std::string, std::string> files;
  // What limits its answers, for whoever reads them.
  std::string caveat;
};

struct Kind {
  bool Serves(std::string_view path) const;
  // Whether a change to the file can change its answers.
  bool Reads(std::string_view path) const;

  // The absolute folder of the project that a file belongs to.
  std::string ProjectOf(const Root& root, std::string_view path) const;

  // Fails with kUnavailable, saying how to install it; with kConfigInvalid if the settings name a
  // missing program; or with kPermissionDenied if it would run the code of an untrusted project.
  StatusOr<Launch> Prepare(Site site) const;

  std::string name;
  std::vector<std::string> extensions;
  // Globs for the names of the other files that it reads.
  std::vector<std::string> inputs;
  // The names of those that configure a whole project.
  std::vector<std::string> manifests;
  // Globs, from the project's folder, for what it reads but the watcher is likely to ignore.
  std::vector<std::string> unwatched;
  std::vector<std::string> root_markers;
  // A marker that holds this text wins over nearer ones.
  std::string outer_marker_text;
  // The usual commands, the best first.
  std::vector<std::vector<std::string>> commands;
  std::string how_to_install;
  // The key of its own settings, if it expects the same as its initialization options.
  std::string section;
  // Completes a launch, whose command is empty if none was found.
  Status (*adapt)(const Site& site, Launch& launch) = nullptr;
  // The user's or the project's.
  ServerSettings settings;
};

// Those that are enabled: first the ones that only the settings know.
std::vector<Kind> KindsIn(const Config& config);
std::span<const Kind> KnownKinds();

// What LSP calls the language of a file.
std::string LanguageIdOf(std::string_view path);

}  // namespace tandem::language
