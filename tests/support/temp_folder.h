#pragma once

#include <string>
#include <string_view>

#include "protocol/base/path.h"

namespace tandem {

// A folder that is removed with all that it holds. Paths given to it are relative to it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string PathOf(std::string_view name) const { return JoinPath(path_, name); }
  Root root() const { return *Root::Open(path_); }

  // Creates missing parents.
  void Write(std::string_view name, std::string_view bytes) const;
  std::string Read(std::string_view name) const;
  bool Exists(std::string_view name) const;

  // Runs a shell script here, with an environment of its own, and returns what it printed.
  // The test fails if any command in it does.
  std::string Run(std::string_view script) const;

  // The HOME of Run's scripts, beside the folder.
  std::string home() const { return base_ + "/home"; }

 private:
  std::string base_;
  std::string path_;
};

}  // namespace tandem
