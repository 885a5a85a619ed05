// What stands in brackets in a phrase.
#include "index/syntax/languages/c_phrase.h"

namespace tandem::syntax::c {

bool Reader::Phrase::HoldsType(size_t opener) const {
  for (size_t i = opener + 1; !r_.Ends(i); i = r_.Skip(i)) {
    const Role role = r_.At(i).role;
    if (r_.Is(i, "<") && r_.is_cpp_)
      return r_.Is(r_.At(opener).partner - 1, ">") ||
             r_.Is(r_.At(opener).partner - 1, Role::kPointer);
    if (role == Role::kPointer &&
        (i == opener + 1 || (r_.IsWord(i + 1) && !r_.At(i + 1).text.starts_with("__"))))
      return false;
    if (role == Role::kOpener &&
        (i == opener + 1 || (r_.Is(i - 1, Role::kName) && !r_.Is(i + 1, "*") && r_.Is(i, "("))))
      return false;
    if (role == Role::kValue || role == Role::kString ||
        (role > Role::kQualifier && role != Role::kPointer && role != Role::kScope &&
         role != Role::kOpener)) {
      return false;
    }
  }
  return true;
}

void Reader::Phrase::Parentheses() {
  const size_t opener = i_;
  const size_t next = r_.Skip(opener);
  if (r_.Is(opener + 1, "{") &&
      r_.Count(opener + 1, Role::kSemicolon) + r_.Count(opener + 1, Role::kStatement) > 0) {
    r_.Block(opener + 1, Place::kBody);
    i_ = next;
    after_ = After::kOperand;
    return;
  }
  const bool is_applied = IsComplete() ||
                          (after_ == After::kUnknown && (!follows_cast_ || next == opener + 2)) ||
                          (after_ == After::kPointer && !in_value_);
  follows_cast_ = false;
  if (!is_applied) {
    if (next == opener + 2) r_.ReportMissing(opener + 1, "an operand");
    const bool is_sizeof = r_.Is(opener - 1, "sizeof");
    follows_cast_ = (HoldsType(opener) && !is_sizeof) || r_.Is(opener - 1, "new");
    i_ = r_.Group(opener, Place::kArguments);
    in_value_ |= place_ != Place::kParameters;
    words_ = 0;
    after_ = follows_cast_ ? After::kUnknown : After::kOperand;
    return;
  }
  if (r_.Is(opener - 1, Role::kValue) || r_.Is(opener - 1, Role::kString)) RunsOn();
  // Hardly anyone declares a function inside another.
  if (!r_.is_cpp_ && place_ == Place::kBody && opener == first_ + 2 && r_.Is(first_, Role::kName) &&
      r_.Is(first_ + 1, Role::kName))
    r_.ReportMissing(first_ + 1, "an operator");
  if (is_over_) return;
  const bool follows_pointer =
      r_.Is(opener - 1, ")") && r_.Is(r_.At(opener - 1).partner + 1, Role::kPointer);
  const bool is_call =
      place_ == Place::kBody && words_ < 2 && after_ == After::kOperand && !follows_pointer;
  const bool declares = (!in_value_ && !is_call) || is_alias_ ||
                        (may_be_type_ && (follows_pointer || after_ == After::kType));
  const bool is_whole = opener == first_ + 1 && !InBrackets() && place_ != Place::kResult &&
                        r_.Is(first_, Role::kName);
  // Only a macro can be given statements.
  const bool is_macro = r_.Is(next - 2, Role::kSemicolon) && r_.At(next - 1).starts_line;
  i_ = is_macro ? next : r_.Group(opener, declares ? Place::kParameters : Place::kArguments);
  after_ = After::kOperand;
  is_class_ = false;
  if (in_value_ || is_call) {
    in_value_ = true;
  } else {
    has_parameters_ = true;
    words_ = 2;
  }
  if (is_whole && place_ == Place::kBody && IsLoopMacro()) {
    i_ = r_.Controlled(i_);
    is_over_ = true;
  } else if (is_whole && place_ == Place::kOutside && !r_.is_cpp_ && StartsLine() && !Is("{")) {
    is_over_ = true;
  } else if (place_ == Place::kOutside && !r_.is_cpp_ && !in_value_) {
    SkipOldStyleParameters(opener);
  }
}

// `list_for_each(item, list)`, before the statement that it governs.
bool Reader::Phrase::IsLoopMacro() const {
  if (r_.Ends(i_) || (r_.At(i_).role > Role::kPointer && !Is("{") && !Is("("))) return false;
  if (Is("{")) return true;
  const std::string_view name = r_.At(first_).text;
  return name.find("each") != name.npos || (StartsLine() && IsIndented() && !Is(Role::kSign));
}

void Reader::Phrase::SkipOldStyleParameters(size_t opener) {
  const size_t names = r_.Count(opener, Role::kName);
  if (names == 0 || 2 * names + 1 != i_ - opener || r_.At(i_).role > Role::kSpecifier) return;
  size_t body = i_;
  for (size_t left = names; left > 0 && !r_.Ends(body) && !r_.Is(body, "{"); body = r_.Skip(body))
    left -= r_.Is(body, Role::kSemicolon) ? 1 : 0;
  if (r_.Is(body, "{") && r_.Is(body - 1, Role::kSemicolon)) i_ = body;
}

void Reader::Phrase::Brackets() {
  const size_t next = r_.Skip(i_);
  if (r_.Is(i_ + 1, "[") && r_.Skip(i_ + 1) + 1 == next) {
    i_ = next;
    if (after_ == After::kNothing) only_macros_ = true, after_ = After::kUnknown;
    return;
  }
  if (r_.Is(i_ - 1, "delete")) {
    i_ = next;
    after_ = After::kOperator;
    return;
  }
  const bool is_applied =
      IsComplete() || after_ == After::kUnknown ||
      (after_ == After::kPointer && may_be_type_ && !r_.Is(next, "(") && !r_.Is(next, "{"));
  if (r_.is_cpp_ && !is_applied && !r_.Is(next, "=") && !r_.Is(next, "[")) return Lambda();
  if (!is_applied && !(InBrackets() && after_ == After::kNothing)) r_.ReportUnexpected(i_);
  if (next == i_ + 2 && in_value_ && !may_be_type_) r_.ReportMissing(i_ + 1, "an operand");
  i_ = r_.Group(i_, Place::kArguments);
  after_ = After::kOperand;
  if (!in_value_ && place_ == Place::kBody && words_ < 2 && r_.Is(first_, Role::kName))
    in_value_ = true;
}

void Reader::Phrase::Lambda() {
  i_ = r_.Skip(i_);
  if (Is("(")) i_ = r_.Group(i_, Place::kParameters);
  while (!r_.Ends(i_) && !Is("{") && !Is(Role::kSemicolon)) i_ = r_.Skip(i_);
  i_ = Is("{") ? r_.Block(i_, Place::kBody) : r_.Expect(i_, "{");
  in_value_ = true;
  after_ = After::kOperand;
}

void Reader::Phrase::Braces() {
  if (is_class_ && !has_parameters_ && (words_ < 2 || !r_.is_cpp_ || HoldsStatements()))
    return ClassBody();
  const bool ends_initialisers = in_initialisers_ && !r_.IsWord(i_ - 1) && !r_.Is(i_ - 1, ">");
  const bool follows_macro =
      after_ == After::kUnknown && !follows_cast_ &&
      (HoldsStatements() || (!r_.Is(i_ - 1, ">") && !r_.Is(r_.Skip(i_), Role::kSemicolon) &&
                             !r_.Is(r_.Skip(i_), Role::kComma)));
  if (!InBrackets() &&
      (ends_initialisers || (!in_value_ && (is_namespace_ || has_parameters_ || follows_macro)))) {
    if (after_ == After::kOperator || after_ == After::kNothing) r_.ReportUnexpected(i_);
    i_ = r_.Block(i_, is_namespace_ ? Place::kOutside : Place::kBody);
    is_over_ = true;
    return;
  }
  const bool may_follow =
      r_.is_cpp_ && (r_.IsWord(i_ - 1) || r_.Is(i_ - 1, "]") || after_ == After::kType);
  if ((IsComplete() && !may_follow) || HoldsStatements()) {
    r_.ReportUnexpected(i_);
    i_ = r_.Block(i_, place_ == Place::kOutside && !r_.Is(i_ - 1, ")") ? place_ : Place::kBody);
    is_over_ = !InBrackets();
    after_ = After::kUnknown;
    return;
  }
  i_ = r_.Group(i_, Place::kValues);
  declares_ |= words_ == 2 && !in_value_;
  in_value_ = true;
  after_ = After::kOperand;
}

void Reader::Phrase::ClassBody() {
  i_ = is_enum_ ? r_.Group(i_, Place::kValues) : r_.Block(i_, Place::kOutside);
  is_class_ = is_enum_ = false;
  declares_ = true;
  words_ = 1;
  after_ = After::kType;
  const bool is_declarator = Is(Role::kMacro) ? !r_.Is(i_ + 1, "(") || !r_.Is(r_.Skip(i_ + 1), "{")
                             : Is(Role::kName)
                                 ? !r_.Is(i_ + 1, Role::kName) && !r_.Is(i_ + 1, Role::kScope) &&
                                       !r_.Is(i_ + 1, Role::kPointer)
                                 : r_.At(i_).role > Role::kStatement || r_.Ends(i_);
  if (StartsLine() && !is_declarator) RunsOn();
}

}  // namespace tandem::syntax::c
