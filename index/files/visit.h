// Reads one folder from the disk.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/files/folder.h"
#include "index/files/listing.h"

namespace tandem {

struct Visit {
  struct Subfolder {
    std::string path;
    Rules rules;
    size_t files_before;  // Where its files go among those of the parent.
    Visit* visit = nullptr;
  };

  std::string path;
  Folder folder;
  std::vector<FoundFile> files;  // Sorted, as are the subfolders.
  std::vector<Subfolder> subfolders;
};

// Watches and then lists `visit.path`, whose folder has the rules that it inherits. Failures are
// reported to the folder's inputs.
void ListFolder(const FolderLoader& loader, Visit& visit);

// Adds a file to `files` and to its folder, unless it is a FIFO, a socket or a device.
void AddFile(std::string_view path, const struct stat& info, Folder& folder,
             std::vector<FoundFile>& files);

Status ListingError(int error_number, std::string_view path);

}  // namespace tandem
