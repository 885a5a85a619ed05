// Finds what a use of a name denotes, by evaluating the expressions of index/binding across files.
//
// Guarantee: it always ends, and what it cannot work out it reports as open, never as absent. It
// is no type checker: it follows declared and evident types, and gives up at a fixed depth.
//
// One thread uses it. Each file of a query gets a new one, so that an answer does not depend on
// which files were resolved before.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <optional>
#include <tuple>

#include "index/resolve/includes.h"
#include "index/resolve/program.h"
#include "index/resolve/value.h"

namespace tandem::resolve {

using binding::Declaration;
using binding::ExprId;
using binding::ScopeId;
using binding::Spaces;

// Where a name is declared.
struct Place {
  std::string_view path;
  uint32_t offset = 0;

  bool operator==(const Place&) const = default;
};

struct Denotation {
  bool Is(Declaration::Kind kind) const {
    return declaration != nullptr && declaration->kind == kind;
  }
  bool is_import() const { return Is(Declaration::Kind::kImport); }
  bool is_built_in() const { return unit != nullptr && unit->is_prelude(); }
  // Where it is declared. It must be loaded.
  const binding::Scope& scope() const { return unit->bindings().scopes[declaration->scope]; }

  Place place;
  // Both are null for one that is known only from an outline, until Resolver::Load.
  const Unit* unit = nullptr;
  const Declaration* declaration = nullptr;
  // The type arguments of the receiver.
  ArgumentsPtr arguments;
  // False if another assignment has surely replaced its value.
  bool reaches = true;
  // Something that cannot be read may be meant instead.
  bool doubtful = false;
};

struct Meaning {
  void Include(const Meaning& more);
  bool IsEmpty() const { return found.empty() && values.empty() && outsiders.empty(); }

  // With the imports that lead to them.
  std::vector<Denotation> found;
  // What it is besides: a module, or something outside the workspace.
  Values values;
  // The receivers whose member it is, where those are not the workspace's own.
  Values outsiders;
  // It may also be something else.
  bool open = false;
  // It is only one of those found.
  bool rivals = false;
};

struct Call;

// Of an instance or a scope.
inline const binding::Scope& ScopeOf(const Value& value) {
  return value.unit->bindings().scopes[value.index];
}

inline const binding::Function& FunctionOf(const Value& function) {
  return function.unit->bindings().functions[function.index];
}

class Resolver {
 public:
  explicit Resolver(Program& program) : program_(program) {}

  // The units last as long as the resolver. Null for a file whose names cannot be resolved.
  const Unit* Open(std::string_view path);
  const Unit* Adopt(const Outlined& file);
  // Fills in the unit and the declaration. False if there is none, as for a macro.
  bool Load(Denotation& denotation);

  // What the kName or kMember `use` denotes. A call has chosen among overloads and constructors.
  Meaning MeaningOf(const Unit& unit, ExprId use);
  Values Evaluate(const Unit& unit, ExprId expr);

  // The instances of the type scope `id`, or of what it extends.
  Values InstancesIn(const Unit& unit, ScopeId id);
  // `type` and all that it inherits from, nearest first.
  Values Lineage(const Value& type);
  // The members that `type` has by itself, without inheriting them.
  std::vector<Denotation> OwnMembers(const Value& type, std::string_view name, Spaces spaces);
  Meaning MembersOf(const Values& receivers, std::string_view name, Spaces spaces);
  IncludeWalk& WalkFrom(const Unit& unit);

 private:
  friend class ClosedLookup;
  // Counts the depth while it lives.
  class Descent;
  // A function, and the instance that a call of it makes if it is a constructor.
  struct Callee {
    std::optional<Value> function;
    std::optional<Value> constructed;
  };

  // names.cc
  Meaning Refer(const Unit& unit, ExprId id, Spaces spaces);
  Meaning LookUp(const Unit& unit, const binding::Expr& name, Spaces spaces);
  Meaning Denote(const Unit& unit, std::span<const Declaration* const> declarations, Spaces spaces);
  Meaning LookInScope(const Unit& unit, ScopeId scope, std::string_view name, Spaces spaces);
  Meaning LookAroundScope(const Unit& unit, ScopeId id, std::string_view name, Spaces spaces);
  Meaning LookInPrelude(const Unit& unit, std::string_view name, Spaces spaces);

  // modules.cc
  Values FindModule(const Unit& from, std::string_view specifier);
  Meaning LookInModule(const Value& module, std::string_view name, Spaces spaces);
  Meaning LookInNamespace(const Value& space, std::string_view name, Spaces spaces);
  std::string_view Join(std::string_view outer, std::string_view separator, std::string_view inner);

  // c_lookup.cc
  Meaning LookInCNamespace(const Value& space, std::string_view name, Spaces spaces);
  // Returns whether those that are left are rivals.
  bool KeepVisible(const Unit& from, std::vector<const Definer*>& definers);
  // Changes nothing, and returns false, if none is included.
  bool KeepIncluded(const Unit& from, std::vector<const Definer*>& definers, bool& rivals);
  // Adds the functions in the namespaces of the arguments that `name` is called with.
  void LookByArguments(const Unit& unit, const binding::Expr& name, Meaning& meaning);

  // members.cc
  Meaning MembersOf(const Value& receiver, std::string_view name, Spaces spaces);
  Meaning LookInType(const Value& type, const Value& receiver, std::string_view name,
                     Spaces spaces);
  // The scopes that make up `type`: those that declare `member` or, if that is empty, have bases.
  Values PartsOf(const Value& type, std::string_view member);
  std::vector<const Unit*> UnitsExtending(const Value& type, std::string_view member);
  Values BasesOf(const Value& type);

  // open_types.cc
  std::vector<const Unit*> UnitsReopening(const Value& type, std::string_view member);
  Meaning LookInOpenType(const Value& type, const Value& receiver, std::string_view name,
                         Spaces spaces);
  // Adds the methods or variables that `type` has on one side. True if no ancestor can add more.
  bool Gather(const Value& type, bool is_static, std::string_view name, Spaces spaces,
              Meaning& meaning);

  // evaluate.cc
  Values Compute(const Unit& unit, ExprId id);
  Values ValuesOf(const Meaning& meaning);
  Values ValuesOf(const Denotation& denotation);
  Values Apply(const Unit& unit, const binding::Expr& expr);
  Values Discriminate(const Unit& unit, const binding::Expr& expr);

  // calls.cc
  std::vector<Callee> CalleesOf(const Values& values);
  // How well the arguments suit a function; negative if they cannot.
  int FitOf(const Value& function, const Call& call);
  std::vector<Callee> BestFits(std::vector<Callee> callees, const Call& call);
  // The type arguments that a call implies. Callbacks count only before the position `until`.
  Arguments Infer(const Value& function, const Call& call, size_t until);
  void Unify(const Values& wanted, const Values& given, Arguments& inferred, int depth);
  bool Unify(const Value& wanted, const Value& given, Arguments& inferred, int depth);
  Values Inside(const Value& function, ExprId expr);
  Values EvaluateCall(const Unit& unit, ExprId id, ExprId binding::Function::*part);
  Values EvaluateArgument(const Unit& unit, const binding::Expr& expr);
  Values EvaluatePart(const Unit& unit, const binding::Expr& expr);
  Values EvaluateReceiver(const Unit& unit, const binding::Expr& expr);
  void ChooseOverload(const Unit& unit, ExprId id, Meaning& meaning);

  Program& program_;
  // The first file to be adopted, which is the one that the questions are about.
  const Unit* subject_ = nullptr;
  absl::flat_hash_map<std::string, UnitPtr> units_;
  std::deque<std::string> spellings_;
  int depth_ = 0;
  size_t steps_ = 0;

  // An entry is made, empty, before its work starts, which ends any cycle.
  absl::flat_hash_map<std::pair<const Unit*, ExprId>, Values> values_;
  absl::flat_hash_map<std::tuple<const Unit*, ExprId, Spaces>, Meaning> meanings_;
  absl::flat_hash_map<std::tuple<const Unit*, ScopeId, std::string_view, Spaces>, Meaning> lent_;
  std::map<const Unit*, IncludeWalk> walks_;
};

class Resolver::Descent {
 public:
  explicit Descent(Resolver& resolver);
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --resolver_.depth_; }

  // False if the work has gone too deep or on for too long.
  explicit operator bool() const;

 private:
  Resolver& resolver_;
};

}  // namespace tandem::resolve
