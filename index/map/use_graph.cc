#include "index/map/use_graph.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "index/map/name_uses.h"
#include "protocol/base/hash.h"

namespace tandem {
namespace {

constexpr size_t kMostUsers = 1200;
constexpr size_t kMostDefiners = 1800;
// A file with more is a table of constants, and takes long to read.
constexpr uint32_t kMostDefinitions = 5000;
// In a sample, a file of the product is this many times likelier than another.
constexpr uint64_t kProductOdds = 8;

class GraphBuilder {
 public:
  GraphBuilder(Search& search, ModuleFinder& modules, const std::string& scope)
      : search_(search), modules_(modules), scope_(scope) {}

  UseGraph Build(const Census& census) && {
    Read(Sample(census));
    const size_t users = graph_.files.size();
    std::vector<Links> links(users);
    ForEachUser(users, [&](size_t i) { links[i] = LinksOf(graph_.files[i], modules_); });
    Read(MostImported(links));

    NameTable names(graph_);
    ForEachUser(users, [&](size_t i) { graph_.files[i].uses = names.UsesIn(i, links[i]); });
    for (size_t i = 0; i < users; ++i) {
      UseGraph::File& file = graph_.files[i];
      graph_.imports += file.outline->imports.size();
      graph_.resolved_imports += links[i].resolved;
      graph_.exports += std::ranges::count(file.outline->definitions, true, &Definition::exported);
      CountEdges(file, links[i]);
    }
    return std::move(graph_);
  }

 private:
  std::vector<std::string> Sample(const Census& census) {
    std::vector<std::pair<uint64_t, std::string_view>> drawn;
    for (const CountedFile& file : census.files) {
      if (!IsCode(file.language) || file.skip != Skip::kNone) continue;
      // While the index is far behind, only what it has outlined is cheap enough.
      if (search_.lacks_outlines() && file.counts.definitions + file.counts.imports == 0) continue;
      const Standing standing = StandingOf(scope_, file.path);
      const bool is_product = standing == Standing::kProduct;
      const bool is_wanted =
          standing != Standing::kBorrowed && file.counts.definitions <= kMostDefinitions;
      if (is_wanted && is_product) unread_.insert(file.path);
      drawn.emplace_back(
          is_wanted ? StableHash(file.path) / (is_product ? kProductOdds : 1) : UINT64_MAX,
          file.path);
    }
    if (drawn.size() > kMostUsers) {
      std::ranges::nth_element(drawn, drawn.begin() + kMostUsers);
      drawn.resize(kMostUsers);
      graph_.sampled_files = kMostUsers;
    }
    std::vector<std::string> paths;
    paths.reserve(drawn.size());
    for (const auto& [lot, path] : drawn) paths.emplace_back(path);
    return paths;
  }

  // The files of a package share one import's vote.
  std::vector<std::string> MostImported(const std::vector<Links>& links) const {
    absl::flat_hash_map<std::string_view, double> votes;
    for (const Links& each : links) {
      for (const auto& [path, share] : each.imported) {
        if (unread_.contains(path)) votes[path] += std::sqrt(share);
      }
    }
    std::vector<std::pair<double, std::string_view>> ranked;
    ranked.reserve(votes.size());
    for (const auto& [path, vote] : votes) ranked.emplace_back(-vote, path);
    std::ranges::sort(ranked);
    std::vector<std::string> paths;
    for (size_t i = 0; i < std::min(ranked.size(), kMostDefiners); ++i) {
      paths.emplace_back(ranked[i].second);
    }
    return paths;
  }

  void Read(const std::vector<std::string>& paths) {
    Gathered<UseGraph::File> gathered;
    search_.ForEachOf(paths, "", [&](const Outlined& file) {
      const Document& document = *file.document;
      gathered.Add({file, LooksGenerated(document.text()) ? Standing::kBorrowed
                                                          : StandingOf(scope_, document.path())});
    });
    std::vector<UseGraph::File> files = gathered.Take();
    std::ranges::sort(files, {},
                      [](auto& file) { return std::string_view(file.document->path()); });
    for (UseGraph::File& file : files) {
      unread_.erase(file.document->path());
      numbers_[file.document->path()] = graph_.files.size();
      graph_.files.push_back(std::move(file));
    }
  }

  void ForEachUser(size_t users, const std::function<void(size_t)>& body) {
    search_.snapshot().InParallel(users, [&](size_t i) {
      if (!search_.OutOfTime()) body(i);
    });
  }

  // An import of a package counts for those of its files that are used.
  void CountEdges(UseGraph::File& file, const Links& links) {
    absl::flat_hash_set<size_t> used;
    for (const UseGraph::Use& use : file.uses) used.insert(graph_.targets[use.target].file);
    for (const auto& [path, share] : links.imported) {
      const auto found = numbers_.find(path);
      const bool is_known = found != numbers_.end();
      if (share < 1 && !(is_known && used.contains(found->second))) continue;
      ++file.imports;
      if (is_known) ++graph_.files[found->second].imported_by;
    }
  }

  Search& search_;
  ModuleFinder& modules_;
  const std::string& scope_;
  UseGraph graph_;
  // The product's files.
  absl::flat_hash_set<std::string_view> unread_;
  absl::flat_hash_map<std::string_view, size_t> numbers_;
};

}  // namespace

UseGraph BuildUseGraph(Search& search, ModuleFinder& modules, const Census& census,
                       const std::string& scope) {
  return GraphBuilder(search, modules, scope).Build(census);
}

}  // namespace tandem
