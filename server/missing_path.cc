#include "server/missing_path.h"

#include <algorithm>
#include <initializer_list>

#include "index/lookup/listing.h"
#include "index/query/target.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Replies and compilers print a place as FILE:LINE, FILE:LINE:COLUMN or FILE:FIRST-LAST.
std::string AdviceOnPlace(Context& context, const std::string& path) {
  const size_t colon = path.find(':', path.size() - NameOfFile(path).size());
  if (colon == std::string::npos || !IsDigit(path[colon + 1])) return "";
  const std::string file = path.substr(0, colon);
  if (!context.snapshot().CheckAllowed(file).ok() ||
      KindOfPath(context.snapshot(), file) != PathKind::kFile)
    return "";
  return fmt::format(
      "; the path is just {}{}", EscapeControls(file),
      IsOneOf(context.spec().name, {"read"}) ? ", and the range goes in lines, as in 10:40" : "");
}

bool NamesSymbol(Context& context, std::string_view name) {
  const StatusOr<Resolution> found = Resolve(context.search(), {.name = std::string(name)});
  return found.ok() && !found->doubtful && !found->candidates.empty();
}

}  // namespace

std::string AdviceOnMissingPath(Context& context, const std::string& path) {
  if (path.empty()) return "";
  if (std::string advice = AdviceOnPlace(context, path); !advice.empty()) return advice;
  if (path.find('*') != std::string::npos) {
    return IsOneOf(context.spec().name, {"grep", "files"})
               ? "; a path has no wildcards, so pass that as glob"
               : "; a path has no wildcards, but files finds paths by glob";
  }
  const std::vector<std::string> near = NearPaths(context.snapshot(), path);
  if (!near.empty()) return fmt::format("; did you mean {}?", EscapeControls(Join(near, " or ")));
  const std::string_view name = NameOfFile(path);
  if (IsOneOf(context.spec().name, {"read", "impact", "hover"}) && NamesSymbol(context, name))
    return fmt::format("; for the definition of {}, pass it as symbol", EscapeControls(name));
  return "";
}

}  // namespace tandem
