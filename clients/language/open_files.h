// Keeps what a server knows of the files equal to a view. Lives on the language servers' thread.
//
// Nothing is sent until someone has a question, so an idle server does no work for a build or a
// branch switch.
#pragma once

#include <map>
#include <span>

#include "clients/language/connection.h"
#include "clients/language/kind.h"
#include "clients/language/requests.h"

namespace tandem::language {

class OpenFiles {
 public:
  struct File {
    Text text;
    int64_t version = 0;
    // The epoch in which diagnostics of this version were asked for, and when; 0 if they were not.
    uint64_t asked_in = 0;
    Clock::time_point asked_at;
    // Whether `text` is known to be what the disk has.
    bool on_disk = false;
    bool header_changed = false;
    bool other_padding = false;
    uint64_t last_use = 0;
  };

  OpenFiles(const Root& root, Connection& connection, const Kind& kind, const Launch& launch)
      : root_(root),
        connection_(connection),
        kind_(kind),
        folder_(launch.program.folder),
        habit_(launch.habit) {}

  // Rises whenever the server's idea of any file changes. Its answers hold within one epoch.
  uint64_t epoch() const { return epoch_; }
  // The server may still be reading changed files until then.
  Clock::time_point settled_at() const { return settled_at_; }

  void Note(const DiskChange& change);
  // Also opens those of `wanted` that can be read.
  void Show(const View& view, std::span<const std::string> wanted);
  // Null if it is not open.
  const File* Find(const std::string& path) const;
  // Null if it cannot be read.
  Text TextOf(const View& view, const std::string& path) const;
  // Sends an open file again, to have its diagnostics pushed.
  void AskForPush(const std::string& path);

  std::string UriOf(const std::string& path) const;

 private:
  void ReportDiskChanges();
  Text ReadDisk(const std::string& path) const;
  // Null closes it.
  void Put(const std::string& path, Text text, bool from_disk);
  void SendChange(const std::string& path, File& file, bool wants_push);
  void Close(const std::string& path);
  void OnChange(const std::string& path);

  const Root& root_;
  Connection& connection_;
  const Kind& kind_;
  const std::string& folder_;
  const Habit habit_;
  std::map<std::string, File> files_;
  std::map<std::string, DiskChange::Kind> unreported_;
  uint64_t epoch_ = 1;
  uint64_t uses_ = 0;
  // Never used again, so that a late push cannot pass for one about a file that was reopened.
  int64_t last_version_ = 0;
  Clock::time_point settled_at_;
};

}  // namespace tandem::language
