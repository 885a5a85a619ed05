// The settings: the user's config.toml, then the project's .tandem.toml. docs/settings.md lists
// them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clients/language/config.h"
#include "protocol/base/file.h"
#include "protocol/base/log.h"
#include "protocol/base/path.h"
#include "protocol/locations.h"
#include "server/approval/question.h"

namespace tandem {

// Each is a list of PathPatterns.
struct ProjectPatterns {
  bool operator==(const ProjectPatterns&) const = default;

  std::vector<std::string> ignore;
  std::vector<std::string> include;
  std::vector<std::string> entry_points;
  std::vector<std::string> tests;
};

struct Settings {
  // Fails with kConfigInvalid, naming the file and the line.
  static StatusOr<Settings> Load(const UserLocations& user, const Root& root);

  // Whether one of the files has changed since.
  bool IsOutdated() const;
  bool HasTrustChanged() const;
  bool HaveCodebonesChanged() const;
  // The files that were read.
  std::vector<std::string> Files() const;

  int64_t max_file_bytes = 4 << 20;
  int64_t parse_timeout_ms = 20'000;
  // 0 for one on each core.
  int64_t index_threads = 0;
  bool poll = false;
  ProjectPatterns patterns;
  int64_t idle_seconds = 30 * 60;
  LogLevel log_level = LogLevel::kInfo;
  int64_t history_max_days = 30;
  int64_t history_max_bytes = int64_t{1} << 30;
  Policy edit_policy = Policy::kAuto;
  // The same setting, with its default under `--tools vscode`.
  Policy vscode_edit_policy = Policy::kAsk;
  int64_t edit_timeout_seconds = 5 * 60;
  Policy shell_policy = Policy::kDestructive;
  int64_t shell_timeout_seconds = 30;
  // Empty for bash, or else sh.
  std::string shell_program;
  int64_t shell_max = 8;
  int64_t shell_idle_seconds = 600;
  bool tokens_by_api = false;
  std::string tokens_model = "claude-sonnet-4-5-20250929";
  std::string tokens_key_file;
  int64_t tokens_timeout_ms = 10'000;
  int64_t edit_wait_ms = 2000;
  language::Config language_servers;

  struct Source {
    std::string path;
    // Nothing if there is no such file.
    std::optional<FileStamp> stamp;
  };
  std::vector<Source> sources;
  // Where codebone's were looked for. They are apart because a change needs no new daemon.
  std::vector<Source> codebone_sources;
  // The project's file that was read, from the root; empty if none was.
  std::string project_file;
  // The file that says whether the project is trusted.
  Source trust;
  bool trusted = false;
  // Of settings that were ignored.
  std::vector<std::string> warnings;
};

}  // namespace tandem
