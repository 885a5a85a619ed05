// The files of the client's editor extension, and the features that the launcher keeps up in them.
#pragma once

#include "clients/launch/declared_patches.h"

namespace tandem::launch {

inline constexpr std::string_view kExtensionSnapshot = ".bak-cc-workarounds";

// The extension that holds one of `paths`, or else every one that is installed.
std::vector<std::string> FindExtensions(const UserLocations& user,
                                        const std::vector<std::string>& paths);

struct BuiltInFeatures {
  bool context_icon = false;
  bool thinking = false;
  // Without a payload, a block that is there stays.
  bool md_copy = false;
};

// Where the user puts md-copy's payload for the files with that extension, "js" or "css".
std::string MdCopyPayload(const UserLocations& user, std::string_view extension);

std::vector<editing::ManagedFile> FilesOfExtension(const std::string& folder,
                                                   const UserLocations& user,
                                                   BuiltInFeatures wanted);

// Every installed extension's files, with the built-in features and the declared ones all off.
std::vector<editing::ManagedFile> ExtensionsUnpatched(const UserLocations& user);

}  // namespace tandem::launch
