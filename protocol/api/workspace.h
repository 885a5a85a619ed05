// The operations that tell how the daemon and its index are doing.
#pragma once

#include <map>

#include "protocol/api/operation.h"
#include "protocol/api/shell.h"

namespace tandem::api {

struct IndexSummary {
  struct Skipped {
    std::string path;
    std::string reason;
  };

  std::string ToText() const;
  void ToJson(Json& data) const;

  bool ready = false;
  int percent = 0;
  size_t files = 0;
  size_t source_files = 0;
  size_t symbols = 0;
  std::map<std::string, size_t> languages;
  // The first few, source files first.
  std::vector<Skipped> skipped;
  size_t skipped_total = 0;
};

struct Workspace {
  static constexpr Spec kSpec{
      .name = "workspace",
      .summary =
          "The workspace's root, the state of its index, and what the user has open and unsaved.",
      .data =
          "`root, project{name, version}, languages{name: files}, index{state, percent, files, "
          "sourceFiles, symbols, skipped[{path, reason}], skippedTotal}, editors[{name, open[], "
          "dirty[]}], shells[{shellId, status, command, cwd, logFile, program, ageSeconds, "
          "unusedSeconds}], maxShells, languageServers[{name, "
          "folder, state, pid, failure}]`. `state` is "
          "`building` or `ready`",
      .budget = 0};

  struct Params {
    void Declare(Fields& fields);

    bool brief = false;
  };

  struct Editor {
    std::string name;
    std::vector<std::string> open;
    std::vector<std::string> dirty;
  };

  struct Server {
    std::string name;
    std::string folder;
    std::string state;
    std::string failure;
    int64_t pid = 0;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;

    std::string root;
    std::string project_name;
    std::string project_version;
    std::optional<IndexSummary> index;
    std::vector<Editor> editors;
    std::vector<ShellInfo> shells;
    int64_t max_shells = 0;
    std::vector<Server> language_servers;
  };
};

struct Index {
  static constexpr Spec kSpec{
      .name = "index",
      .summary = "Wait until the index is complete. It builds by itself; no other tool needs this.",
      .data =
          "`root, indexPath, languages`, and the fields of `workspace`'s `index`; with `details`, "
          "`details{writtenMs, reused, updated, deleted, files[{path, size, modifiedMs, hash, "
          "content}]}`",
      .listed = false,
      .budget = 0};

  struct Params {
    void Declare(Fields& fields);

    bool clear = false;
    std::string path;
    bool details = false;
  };

  struct StoredFile {
    std::string path;
    uint64_t size = 0;
    int64_t modified_ms = 0;
    uint64_t hash = 0;
    // The number of its text in the store.
    uint32_t content = 0;
  };

  struct Details {
    int64_t written_ms = 0;
    // Source files, since these were last asked for or else since the daemon started.
    size_t reused = 0;
    size_t updated = 0;
    size_t deleted = 0;
    // The first of the source files.
    std::vector<StoredFile> files;
  };

  struct Result {
    std::string ToText() const { return index.ToText(); }
    void ToJson(Json& data) const;

    std::string root;
    std::string index_path;
    IndexSummary index;
    std::optional<Details> details;
  };
};

struct Doctor {
  static constexpr Spec kSpec{
      .name = "doctor",
      .summary =
          "Check the daemon, its settings, its index and its journal, and say how to mend them.",
      .data =
          "`version, status, checks[{name, status, detail}]`. A status is `ok`, `warn` or `fail`",
      .listed = false,
      .budget = 0};

  struct Params {
    void Declare(Fields& fields);

    bool details = false;
  };

  // The figures and settings behind the checks.
  struct Details {
    IndexSummary index;
    std::string index_path;
    size_t test_files = 0;
    // Source files, by the reason.
    std::map<std::string, size_t> skipped;
    std::vector<std::string> grammars;
    std::vector<std::string> broken_grammars;
    // Empty if the project has none.
    std::string settings_file;
    // By their keys in the settings.
    std::map<std::string, std::vector<std::string>> patterns;
    std::map<std::string, int64_t> limits;
    bool tokens_by_api = false;
  };

  enum class Health { kOk, kWarn, kFail };

  struct Check {
    std::string name;
    Health health;
    std::string detail;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // The reply is then marked as an error, and the command exits with 1.
    bool failed() const { return Worst() == Health::kFail; }
    Health Worst() const;

    std::vector<Check> checks;
    std::optional<Details> details;
  };
};

}  // namespace tandem::api
