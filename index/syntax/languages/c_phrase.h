#pragma once

#include "index/syntax/languages/c_reader.h"

namespace tandem::syntax::c {

// A declaration or an expression; in brackets, all of them up to a semicolon. After a mistake it
// reads on as if what was missing were there.
class Reader::Phrase {
 public:
  Phrase(Reader& reader, size_t first, Place place)
      : r_(reader), first_(first), i_(first), place_(place) {
    StartItem();
  }

  // In brackets, stops at the semicolon. A statement takes it.
  size_t Run();

 private:
  // What was read last.
  enum class After : uint8_t {
    kNothing,
    kOperator,
    kOperand,
    kType,     // Or a part of one, to which a name may be added.
    kPointer,  // A `*` or `&`, which may end a type.
    kUnknown,  // A macro, a cast, template arguments.
  };

  bool Is(Role role) const { return r_.Is(i_, role); }
  bool Is(std::string_view text) const { return r_.Is(i_, text); }
  bool StartsLine() const { return r_.At(i_).starts_line; }
  bool InBrackets() const { return place_ >= Place::kParameters && place_ != Place::kResult; }
  bool IsComplete() const { return after_ == After::kOperand || after_ == After::kType; }
  bool MayBeWholeMacro() const { return after_ == After::kUnknown && only_macros_; }

  bool IsIndented() const { return r_.IndentOf(i_) > r_.IndentOf(first_); }

  bool HoldsStatements() const {
    return r_.Count(i_, Role::kSemicolon) + r_.Count(i_, Role::kStatement) > 0;
  }

  // c_phrase.cc
  void StartItem();
  void EndItem();
  void RunsOn();
  void Take(After after);
  void Step();
  void Comma();
  void Colon();
  void Operator();

  // c_phrase_words.cc
  void Name();
  void Member();
  bool JoinsString() const;
  void Macro();
  void MacroArguments();
  void Constraint();
  void Literal();
  void Keyword();
  void StatementKeyword();
  void TemplateArguments();
  void CheckTemplateArguments(size_t close);

  // c_phrase_groups.cc
  bool HoldsType(size_t opener) const;
  void Parentheses();
  bool IsLoopMacro() const;
  void SkipOldStyleParameters(size_t opener);
  void Brackets();
  void Lambda();
  void Braces();
  void ClassBody();

  Reader& r_;
  const size_t first_;
  size_t i_;
  const Place place_;
  bool is_over_ = false;

  // Of the item since the last comma.
  After after_ = After::kNothing;
  // Whether it has become plain that no name is being declared.
  bool in_value_ = false;
  bool may_be_type_ = false;
  // 1 after what may be a type, and 2 after the name that follows that.
  int words_ = 0;
  bool has_parameters_ = false;
  bool is_qualified_ = false;
  bool follows_cast_ = false;
  int questions_ = 0;

  // Of the whole phrase.
  bool only_macros_ = true;
  bool declares_ = false;
  bool is_alias_ = false;
  bool is_class_ = false;
  bool is_enum_ = false;
  bool is_namespace_ = false;
  bool in_initialisers_ = false;
};

}  // namespace tandem::syntax::c
