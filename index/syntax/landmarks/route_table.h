// The routers of one file and their routes. Paths are put together last, since a router may be
// mounted after its routes are declared.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/landmarks.h"

namespace tandem::syntax {

class RouteTable {
 public:
  struct Route {
    // The variable that holds its router.
    std::string_view router;
    std::string method;
    std::string path;
    std::string handler;
    ByteRange place;
    ByteRange extent;
  };

  // From here on, `name` means a new router.
  void Declare(std::string_view name, std::string prefix = "");
  bool IsDeclared(std::string_view name) const;
  void SetPrefix(std::string_view name, std::string prefix);
  // Only a router's first mount counts.
  void Mount(std::string_view name, std::string_view parent, std::string at);
  void Add(Route route);

  void AppendTo(std::vector<Landmark>& found) const;

 private:
  struct Router {
    bool declared = false;
    std::string prefix;
    std::optional<size_t> parent;
    std::string mounted_at;
  };

  size_t IndexOf(std::string_view name);

  std::vector<Router> routers_;
  absl::flat_hash_map<std::string_view, size_t> indexes_;
  std::vector<std::pair<size_t, Route>> routes_;
};

// "get", "post" and so on.
bool IsHttpMethod(std::string_view word);

}  // namespace tandem::syntax
