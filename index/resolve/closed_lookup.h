// Looks a name up in a dialect with a closed world, where the search goes on past what does not
// suit the use, and what is found nowhere belongs to a library.
#pragma once

#include "index/resolve/resolver.h"

namespace tandem::resolve {

class ClosedLookup {
 public:
  // `use` is a kName or a kMember.
  static Meaning Of(Resolver& resolver, const Unit& unit, const binding::Expr& use, Spaces spaces);
  // `package` is a kNamespace or a kGuess.
  static Meaning InPackage(Resolver& resolver, const Value& package, std::string_view name,
                           Spaces spaces);
  // All the declarations of a partial type, in one order for all. Empty for any other type.
  static std::vector<Denotation> PartsOf(Resolver& resolver, const Unit& unit, ScopeId id);
  // The instance of a type scope, which is the same for all the parts of a partial type.
  static Value InstanceOf(Resolver& resolver, const Unit& unit, ScopeId scope);

 private:
  ClosedLookup(Resolver& resolver, const Unit& unit, const binding::Expr& use, Spaces spaces)
      : resolver_(resolver), unit_(unit), use_(use), spaces_(spaces) {}

  const binding::Scope& ScopeAt(ScopeId id) const { return unit_.bindings().scopes[id]; }
  bool NamesOnlyTypes() const {
    return (spaces_ & (binding::space::kValue | binding::space::kCallable)) == 0;
  }

  // closed_lookup.cc
  Meaning OfName();
  // The member of `receivers`, or the extension that stands for it.
  Meaning OfMember(const Values& receivers);
  Meaning Locals(ScopeId id);
  Meaning Lent(const Unit& unit, std::span<const ExprId> lenders, Spaces spaces);
  // Leaves out the types that take another number of arguments, and tells whether the use can be
  // one of what is left.
  bool Suits(Meaning& meaning);
  // These return true once the search is over.
  bool Accept(Meaning meaning);
  // `is_lent` unless the receiver is an instance of a type around the use.
  bool AcceptMemberOf(const Values& receivers, bool is_lent);
  bool AcceptInNamespace(const Unit& unit, ScopeId id);
  // Adds what `more` has found, unless that is there already.
  static void Merge(Meaning& meaning, Meaning more);

  // closed_packages.cc
  static bool IsTopLevelSomewhere(Resolver& resolver, const Unit& from, std::string_view name);
  // `is_outside` if nothing that cannot be read may declare the dotted `path`.
  static Meaning Undeclared(Resolver& resolver, const Unit& from, std::string_view path,
                            bool is_outside);
  // Nearest first, since each holds only for its own project.
  std::vector<const Unit*> GlobalImporters();
  const std::vector<Denotation>& VisibleExtensions();
  // Of the visible ones, those that extend `receivers` most closely.
  Meaning ExtensionsOf(const Values& receivers);

  Resolver& resolver_;
  const Unit& unit_;
  const binding::Expr& use_;
  const Spaces spaces_;

  Meaning accepted_;
  // The nearest that was passed over, to be taken if nothing suits better.
  Meaning fallback_;
  // The fallback may be what is meant, even if something further out suits.
  bool may_be_fallback_ = false;
  // The bases, of the receivers passed so far, whose members cannot all be seen.
  Values hidden_;
  // One of those receivers was lent to a function, and is a library's or is unknown.
  bool lent_is_hidden_ = false;
  bool lent_is_unknown_ = false;
  bool open_ = false;
  std::optional<std::vector<Denotation>> extensions_;
};

}  // namespace tandem::resolve
