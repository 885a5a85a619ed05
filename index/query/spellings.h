// The names under which a symbol's uses are sought: its own, and those that turn up on the way.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "index/query/uses.h"
#include "index/resolve/judge.h"

namespace tandem {

// A name under which the symbol goes, in `scope`.
struct Spelling {
  std::string name;
  std::string scope;
  // A namesake of an alias is no possible use.
  bool is_alias = false;
  // Set if only another language than this one spells it so.
  Language native = Language::kNone;
  // It names the type of a constructor, which a call may take among others.
  bool constructs = false;

  auto operator<=>(const Spelling&) const = default;
};

// Whether `name` is what a module exports as a whole, which importers call what they like.
bool IsWholeModule(std::string_view name);
bool IsConstructor(const Candidate& candidate);

// Any thread may add to it, between one call of Next and the following.
class Spellings {
 public:
  Spellings(Search& search, const UseQuery& query) : search_(search), query_(query) {}

  // Adds `name`, and the spellings that follow from the candidates alone.
  void Start(const std::string& name, const std::string& scope);
  // Nothing once all are done, or time is up.
  std::optional<Spelling> Next();

  // What imports and exports in `unit` call the symbol that they know as `name`.
  void AddAliases(const resolve::Unit& unit, std::string_view name, resolve::Judge& judge);
  // Java calls Kotlin's `size` as `getSize`, and Kotlin reads Java's `getSize` as `size`.
  void AddAccessors(const resolve::Unit& unit, const resolve::Judge& judge);
  // The class, if any, that names a constructor's type at `offset` as a base, and so may inherit
  // it.
  void AddHeir(const Outlined& file, uint32_t offset, Spelling of_base);

 private:
  void Add(Spelling spelling);

  Search& search_;
  const UseQuery& query_;
  std::mutex mutex_;
  std::vector<Spelling> all_;
  size_t taken_ = 0;
};

}  // namespace tandem
