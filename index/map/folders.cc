#include "index/map/folders.h"

#include <algorithm>
#include <map>

#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr size_t kLevels = 2;
// A folder with this share of the product is split however deep it lies and whatever comes of it.
constexpr double kOverwhelming = 0.8;
// With this share it may take more than the room, and with less than that it is not worth any.
constexpr double kMajor = 0.4;
constexpr double kMinor = 0.1;
// So few files can be shown in full.
constexpr size_t kFewFiles = 50;

struct Group : TopFolder {
  std::vector<const CountedFile*> members;
  size_t product_bulk = 0;
  size_t level = 0;
  bool is_final = false;
};

// Its own files, and a group for each folder in it.
std::vector<Group> PartsOf(const Group& whole, std::string_view scope) {
  std::map<std::string_view, Group> by_path;
  for (const CountedFile* file : whole.members) {
    const std::string_view folder = ParentOf(file->path);
    by_path[folder == whole.path ? folder : StepTowards(whole.path, folder)].members.push_back(
        file);
  }
  std::vector<Group> parts;
  for (auto& [path, part] : by_path) {
    part.is_final = path == whole.path;
    part.level = whole.level + 1;
    // The members are sorted, so the first and the last tell the deepest folder that holds them
    // all.
    std::string_view common = ParentOf(part.members.front()->path);
    while (!IsWithin(part.members.back()->path, common)) common = ParentOf(common);
    part.path = common;
    part.files = part.members.size();
    std::string_view folder = "/";
    bool is_product = false;
    for (const CountedFile* file : part.members) {
      if (std::exchange(folder, ParentOf(file->path)) != folder) {
        is_product = StandingOf(scope, JoinPath(folder, "x")) == Standing::kProduct;
      }
      part.symbols += file->counts.definitions;
      if (is_product) part.product_bulk += BulkOf(*file);
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

size_t CountWithCode(const std::vector<Group>& groups) {
  return std::ranges::count_if(groups, [](const Group& group) { return group.product_bulk > 0; });
}

// Code first: a folder of a thousand translations says little about a project.
auto WeightOf(const Group& group) {
  return std::tuple(group.product_bulk, group.symbols, group.files);
}

}  // namespace

std::vector<TopFolder> FindTopFolders(const Census& census, const std::string& scope, size_t room) {
  Group all = {{scope}};
  for (const CountedFile& file : census.files) all.members.push_back(&file);
  std::vector<Group> groups = PartsOf(all, scope);
  double total = 0;
  for (const Group& group : groups) total += static_cast<double>(group.product_bulk);

  while (true) {
    std::ranges::stable_sort(groups, std::greater(), WeightOf);
    const auto next = std::ranges::find(groups, false, &Group::is_final);
    if (next == groups.end()) break;
    next->is_final = true;
    const double share = static_cast<double>(next->product_bulk) / std::max(total, 1.0);
    const bool overwhelms = share > kOverwhelming;
    if ((next->level >= kLevels && (!overwhelms || next->files <= room)) ||
        (share < kMinor && census.files.size() > kFewFiles)) {
      continue;
    }
    std::vector<Group> parts = PartsOf(*next, scope);
    const size_t count = CountWithCode(groups) + CountWithCode(parts);
    if (!overwhelms && count > (share > kMajor ? 2 * room : room + 1)) continue;
    groups.erase(next);
    std::ranges::move(parts, std::back_inserter(groups));
  }
  return {groups.begin(), groups.end()};
}

}  // namespace tandem
