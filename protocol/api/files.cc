#include "protocol/api/files.h"

#include <nlohmann/json.hpp>

#include "protocol/api/symbol_info.h"

namespace tandem::api {

void Files::Params::Declare(Fields& fields) {
  fields.Add("path", path, "The folder; the root by default").Path().Positional();
  fields.Add("glob", glob, "Find files at any depth by name or path: *.py, src/**/*.{c,h}");
  fields.Add("recursive", recursive, "List subfolders too");
  fields.Add("onDisk", on_disk, "In place of glob: list what the disk has, ignored or not")
      .Unlisted();
  fields.Add("limit", limit, "Most entries to return; 1000 for an agent by default").AtLeast(1);
  fields.Add("offset", offset, "Entries to skip").AtLeast(0);
}

std::string Files::Result::ToText() const {
  std::string text = items.empty() ? "No files.\n" : "";
  for (const Entry& entry : items) text += ShownPath(entry.path) + (entry.is_folder ? "/\n" : "\n");
  return text;
}

void Files::Result::ToJson(Json& data) const {
  data = {
      {"total", total}, {"offset", offset}, {"hasMore", has_more()}, {"entries", Json::array()}};
  if (!folder.empty()) data["path"] = folder;
  Json& entries = data["entries"];
  for (const Entry& entry : items) {
    entries.push_back({{"path", entry.path}, {"type", entry.is_folder ? "directory" : "file"}});
    if (entry.is_symlink) entries.back()["symlink"] = true;
  }
}

}  // namespace tandem::api
