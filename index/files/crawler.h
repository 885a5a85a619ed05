// Lists parts of the workspace, and keeps the map of its folders in step.
//
// Guarantee: a folder is watched before it is read, so a change is either in its listing or in a
// later event. The crawl goes level by level and each thread holds one folder open at a time, so
// depth costs neither stack nor descriptors.
#pragma once

#include <vector>

#include "index/files/folder.h"
#include "index/files/folder_map.h"
#include "index/files/listing.h"
#include "protocol/base/thread_pool.h"

namespace tandem {

class Crawler {
 public:
  Crawler(const FolderLoader& loader, FolderMap& folders);

  // Lists each of `paths` that lies under no other, and each file that is a hard link to one found
  // there: an event names only the link that was written through.
  std::vector<Listing> List(const PathSet& paths);

 private:
  const FolderLoader& loader_;
  FolderMap& folders_;
  ThreadPool pool_;
};

}  // namespace tandem
