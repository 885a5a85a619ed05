// Decides whether a name in code refers to given symbols.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "index/lookup/declarations.h"
#include "index/resolve/hierarchy.h"

namespace tandem::resolve {

struct Verdict {
  enum class Kind : uint8_t { kOther, kPossible, kProven };

  Kind kind = Kind::kOther;
  // Which of the candidates it refers to, or may.
  size_t candidate = 0;
  // The member that it names instead, if the candidate is reached through that.
  std::string via;
  // It names a variable or an export that was given the candidate, or something made of it.
  bool is_handed_on = false;
};

// From where a symbol can be named, and how.
enum class Nesting { kLocal, kTopLevel, kInNamespace, kMember };
Nesting NestingOf(const Symbol& symbol);

// Whether a variable that is given it stands for it, as for a function, and not just for its value.
bool CanBeHandedOn(const Symbol& symbol);

// What the name at `offset` denotes; nothing if the binder did not get there.
std::optional<Meaning> MeaningAt(Resolver& resolver, const Unit& unit, uint32_t offset);

class Judge {
 public:
  Judge(Resolver& resolver, std::span<const Candidate> candidates);

  Verdict At(const Unit& unit, uint32_t offset);
  Verdict Of(const Unit& unit, ExprId id);
  // The candidate that is declared there.
  std::optional<size_t> CandidateAt(const Place& place) const;

 private:
  // The function or class among the candidates that the expression holds or wraps.
  std::optional<size_t> HandedOn(const Unit& unit, ExprId id, int depth);
  const std::optional<Member>& MemberOf(size_t candidate);
  // doubts.cc
  bool MayReach(const Unit& unit, const binding::Expr& use, const Meaning& meaning,
                const Symbol& symbol);
  Verdict ThroughRelative(const Unit& unit, const binding::Expr& use, const Meaning& meaning,
                          size_t candidate);
  // c_doubts.cc
  bool MayReachInC(const Unit& unit, const binding::Expr& use, const Meaning& meaning,
                   const Candidate& candidate);
  bool MayLinkTo(const Meaning& meaning, const Candidate& candidate);

  Resolver& resolver_;
  const std::span<const Candidate> candidates_;
  absl::flat_hash_map<std::pair<std::string_view, uint32_t>, size_t> places_;
  std::map<size_t, std::optional<Member>> members_;
};

}  // namespace tandem::resolve
