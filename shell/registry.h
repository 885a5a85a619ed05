// The daemon's shells, by id. Any thread may use it.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "shell/shell.h"

namespace tandem::shell {

class Registry {
 public:
  struct Wanted {
    // Empty for the owner's idle shell, or else a new one.
    std::string id;
    std::string owner;
    std::string command;
    size_t limit = 0;
    // For a new shell; a number and then the `id` given here make up its id, if need be.
    std::function<StatusOr<ShellOptions>()> options;
  };

  struct Claimed {
    std::shared_ptr<Shell> shell;
    // What has become of the caller's last command or shell, if it was not told.
    std::vector<std::string> notes;
  };

  // What is left of a shell that has ended by itself.
  struct Remains {
    Summary summary;
    Report report;
    std::string owner;
  };

  // Ends them all, and waits until they have ended.
  ~Registry();

  // A shell that is marked busy with the command. Fails with kShellBusy or kLimitExceeded.
  StatusOr<Claimed> Claim(const Wanted& wanted);
  // The folder of the shell that Claim would now give; empty if that would be a new one.
  std::string FolderFor(const Wanted& wanted) const;
  // Fails as Claim would if that shell is busy.
  Status CheckIdle(const std::string& id);
  // Fails with kShellNotFound, listing those that are open or saying how it ended.
  StatusOr<std::shared_ptr<Shell>> Find(const std::string& id);
  // With the output that nobody has seen, the first time.
  std::optional<Remains> FindRemains(const std::string& id);
  // Takes it off the list. Null if it had ended, and only its remains are forgotten.
  std::shared_ptr<Shell> Remove(const std::string& id);
  // Those that are open, oldest first. It never waits for a shell.
  std::vector<Summary> List() const;
  // Frees what the shells that have ended still hold.
  void Sweep();

 private:
  struct Entry {
    std::shared_ptr<Shell> shell;
    std::string owner;
    bool named = false;
  };

  // The owner's open shells, in the order that they are tried.
  std::vector<std::shared_ptr<Shell>> OwnShells(const Wanted& wanted) const;
  std::shared_ptr<Shell> ClaimOwn(const Wanted& wanted, std::vector<std::string>& notes);
  // Returns whether there is room for another.
  bool MakeRoom(size_t limit);

  // Held while a shell is chosen, started or swept, which takes a while.
  std::mutex changing_;
  mutable std::mutex mutex_;
  // Changed with both held.
  std::map<std::string, Entry> entries_;
  std::deque<Remains> remains_;
  uint64_t last_number_ = 0;
};

}  // namespace tandem::shell
