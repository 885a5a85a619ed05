// Matches the names in a file's code with the definitions of a UseGraph.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "index/map/use_graph.h"

namespace tandem {

// Where a file's imports lead. Views last as long as the file, the ModuleFinder and this.
struct Links {
  struct Binding {
    const Module* module;
    // Set if it is a name taken from the module: that name, and the file that defines it.
    std::string_view name;
    std::string_view origin;
  };

  // By the name that the file knows it by.
  absl::flat_hash_map<std::string_view, Binding> bindings;
  // Each file, with its share of the import: less than 1 if it is one of a package's.
  absl::flat_hash_map<std::string_view, double> imported;
  size_t resolved = 0;
  std::vector<std::unique_ptr<const std::string>> origins;
};

Links LinksOf(const Outlined& file, ModuleFinder& modules);

class NameTable {
 public:
  // Adds the graph's targets.
  explicit NameTable(UseGraph& graph);

  // Any thread may call it.
  std::vector<UseGraph::Use> UsesIn(size_t user, const Links& links) const;

 private:
  void AddTargets(uint32_t file);
  void AddMethods(uint32_t file);
  void AddStandIns(uint32_t file);
  const std::string& PathOf(uint32_t target) const;
  const Definition& DefinitionOf(uint32_t target) const;
  std::span<const uint32_t> Named(std::string_view name) const;
  std::optional<uint32_t> Within(const Links::Binding& binding, std::string_view name) const;
  std::optional<uint32_t> Visible(size_t user, const Links& links, std::string_view name) const;

  UseGraph& graph_;
  // For each file, a number that those in its folder share.
  std::vector<size_t> folders_;
  absl::flat_hash_map<std::string_view, std::vector<uint32_t>> by_name_;
};

}  // namespace tandem
