#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/model/buffer.h"

namespace tandem {

// The attached editors and their buffers. A buffer dies with its connection.
// Owned by the event loop's thread; a request gets a copy as it arrives.
struct Editors {
  struct Editor {
    std::string name;
    // By workspace path.
    std::map<std::string, BufferPtr> buffers;
  };

  std::map<EditorId, Editor> attached;
  // Whether one that was attached to the daemon before this has yet to send its buffers.
  bool some_missing = false;
};

}  // namespace tandem
