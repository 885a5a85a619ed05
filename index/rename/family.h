// The declarations that must keep one name: a definition with its prototypes, its variants for
// other platforms, and the members that it overrides or that override it, however indirectly.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "index/resolve/judge.h"

namespace tandem::rename {

// A name in a file.
struct Site {
  Outlined file;
  ByteRange range;
};

// By file and place, and each once.
void SortSites(std::vector<Site>& sites);

// One thread uses it.
class Family {
 public:
  Family(Search& search, ModuleFinder& modules, const Symbol& symbol);

  // Takes in what is declared at `place`, with its kin.
  void Add(const resolve::Place& place);
  bool Has(const resolve::Place& place) const;

  const std::string& name() const { return name_; }
  const std::vector<Candidate>& candidates() const { return candidates_; }
  // The candidates and their declarations.
  std::vector<Symbol> Symbols() const;
  // Declared in a type or in an object literal.
  bool is_member() const { return !members_.empty(); }
  bool is_local() const { return is_local_; }

  // Members that may belong, since their types may stand in for one another.
  std::vector<Site> Lookalikes() const;
  // Fails if a member overrides one outside the workspace, and warns if it may.
  Status CheckBases(std::vector<std::string>& warnings);

 private:
  void Take(const Symbol& symbol, const resolve::Unit* unit);
  void AddVariants(const Symbol& symbol, const resolve::Unit& unit);
  void AddRelatives(const resolve::Member& member);
  const std::vector<resolve::Member>& MembersWithTheName();

  Search& search_;
  const std::string name_;
  resolve::Program program_;
  resolve::Resolver resolver_;
  bool is_local_ = false;
  std::vector<Candidate> namesakes_;
  std::optional<std::vector<resolve::Member>> all_members_;

  std::vector<Candidate> candidates_;
  std::set<std::pair<std::string, uint32_t>> places_;
  std::vector<resolve::Member> members_;
  // Those that are not looked at yet.
  std::vector<std::pair<std::string, uint32_t>> waiting_;
  std::set<const resolve::Member*> lookalikes_;
};

}  // namespace tandem::rename
