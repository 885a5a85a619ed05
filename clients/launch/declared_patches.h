// The features that the user's settings declare, as `[[patches]]`.
#pragma once

#include <string>
#include <vector>

#include "editing/managed/user_files.h"
#include "protocol/locations.h"

namespace tandem::launch {

struct DeclaredPatch {
  // An absolute glob, or else a path inside the client's extension.
  std::string file;
  bool in_extension = false;
  editing::Feature feature;
  // Absolute, if its text comes from a file.
  std::string payload_file;
};

// Fails with kConfigInvalid, naming the file and the line.
StatusOr<std::vector<DeclaredPatch>> LoadDeclaredPatches(const UserLocations& user);

// The folder of the journal under which files outside any workspace are written.
inline std::string PatchJournalOf(const UserLocations& user) { return user.states + "/user"; }

// The text of a file that holds a feature's payload.
StatusOr<std::string> ReadPayload(const std::string& path);

// Adds a feature to those of the file at `path`, which is added if it is new.
void AddFeature(std::vector<editing::ManagedFile>& files, const std::string& path,
                editing::Feature feature, std::string_view snapshot_suffix);

}  // namespace tandem::launch
