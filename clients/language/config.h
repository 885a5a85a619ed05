// What the settings say of language servers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tandem::language {

// What is left empty stays as it is for a known server.
struct ServerSettings {
  bool operator==(const ServerSettings&) const = default;

  bool enabled = true;
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;
  // Without their dots.
  std::vector<std::string> extensions;
  // A folder that holds one of these is a project with a server of its own.
  std::vector<std::string> root_markers;
  // JSON objects.
  std::string settings;
  std::string initialization_options;
};

struct Config {
  bool operator==(const Config&) const = default;

  bool enabled = true;
  // Whether the project's own code may be run.
  bool trusted = false;
  int64_t idle_seconds = 600;
  // A server that leaves a question unanswered for this long is taken to hang.
  int64_t timeout_seconds = 120;
  std::map<std::string, ServerSettings> servers;
};

}  // namespace tandem::language
