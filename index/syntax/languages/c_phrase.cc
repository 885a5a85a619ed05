#include "index/syntax/languages/c_phrase.h"

#include <absl/cleanup/cleanup.h>

namespace tandem::syntax::c {

size_t Reader::Phrase::Run() {
  while (!is_over_ && !r_.Ends(i_) && !Is(Role::kSemicolon)) Step();
  if (is_over_) return i_;
  EndItem();
  if (InBrackets()) return i_;
  if (Is(Role::kSemicolon)) {
    const bool is_bare = i_ == first_ + 1 && r_.Is(first_, Role::kType);
    if (is_bare) r_.ReportMissing(i_, "a name");
    return i_ + 1;
  }
  if (!MayBeWholeMacro()) r_.ReportMissing(i_, R"(";")");
  return i_;
}

void Reader::Phrase::StartItem() {
  after_ = After::kNothing;
  in_value_ = place_ >= Place::kArguments || in_initialisers_;
  may_be_type_ = place_ != Place::kValues && place_ != Place::kResult;
  words_ = 0;
  has_parameters_ = false;
}

void Reader::Phrase::EndItem() {
  const bool may_end_type = may_be_type_ && (InBrackets() || is_alias_ || has_parameters_) &&
                            !r_.Is(i_ - 2, Role::kValue);
  if (after_ == After::kOperator || (after_ == After::kPointer && !may_end_type)) {
    r_.ReportMissing(i_, "an operand");
  } else if (questions_ > 0 && !Is(Role::kComma)) {
    r_.ReportMissing(i_, R"(":")");
  }
}

// Something starts here, although the last thing has not been joined to it or ended.
void Reader::Phrase::RunsOn() {
  if (!InBrackets() && StartsLine()) {
    r_.ReportMissing(i_, R"(";")");
    is_over_ = true;
  } else {
    r_.ReportMissing(i_, InBrackets() ? R"("," or an operator)" : R"(an operator or ";")");
    after_ = After::kNothing;
    words_ = 0;
  }
}

void Reader::Phrase::Take(After after) {
  if (is_over_) return;
  after_ = after;
  ++i_;
}

void Reader::Phrase::Step() {
  const Role role = r_.At(i_).role;
  // What follows a macro on a line of its own starts afresh.
  if (MayBeWholeMacro() && !InBrackets() && !Is("{") &&
      (role == Role::kStatement || (StartsLine() && role <= Role::kPointer))) {
    is_over_ = true;
    return;
  }
  only_macros_ &= role == Role::kMacro || Is("{");
  switch (role) {
    case Role::kName:
      return Name();
    case Role::kMacro:
      return r_.Is(i_ - 1, ".") || r_.Is(i_ - 1, "->") ? Member() : Macro();
    case Role::kValue:
    case Role::kString:
      return Literal();
    case Role::kType:
    case Role::kClassKey:
    case Role::kQualifier:
    case Role::kSpecifier:
      return Keyword();
    case Role::kStatement:
      return StatementKeyword();
    case Role::kOpener:
      return Is("(") ? Parentheses() : Is("[") ? Brackets() : Braces();
    case Role::kComma:
      return Comma();
    case Role::kColon:
      return Colon();
    case Role::kScope:
      if (r_.Is(i_ + 1, "*")) return Take(After::kType);
      if (after_ == After::kOperand && r_.Is(i_ - 1, ")") && StartsLine()) RunsOn();
      is_qualified_ = r_.At(i_ - 1).range.end == r_.At(i_).range.begin || !StartsLine();
      is_qualified_ &= r_.IsWord(i_ - 1) || r_.Is(i_ - 1, ">");
      return Take(After::kOperator);
    case Role::kEllipsis:
      return Take(After::kUnknown);
    case Role::kStray:
      r_.ReportUnexpected(i_);
      return Take(After::kUnknown);
    default:
      return Operator();
  }
}

void Reader::Phrase::Comma() {
  EndItem();
  const bool is_trailing =
      r_.Ends(i_ + 1) ? !InBrackets() || !r_.Is(i_ + 1, "}") : r_.Is(i_ + 1, Role::kSemicolon);
  if (after_ == After::kNothing || is_trailing) r_.ReportUnexpected(i_);
  const bool was_declaring = !InBrackets() && place_ != Place::kResult && declares_;
  const bool was_value = in_value_ && !was_declaring && place_ != Place::kParameters;
  StartItem();
  in_value_ |= was_value;
  if (was_declaring && !is_class_) words_ = 1;
  ++i_;
}

void Reader::Phrase::Colon() {
  if (!IsComplete() && after_ != After::kUnknown && !r_.Is(i_ - 1, "?")) r_.ReportUnexpected(i_);
  if (questions_ > 0) {
    --questions_;
  } else if (is_class_ && !in_value_ && r_.is_cpp_ && !InBrackets() &&
             !r_.Is(i_ + 1, Role::kValue)) {
    words_ = 0;
    return Take(After::kType);
  } else if (place_ == Place::kOutside && r_.is_cpp_ &&
             (has_parameters_ || !r_.Is(i_ - 1, Role::kName)) && !in_value_ &&
             (r_.IsWord(i_ + 1) || r_.Is(i_ + 1, Role::kScope))) {
    in_initialisers_ = true;
  } else if (in_value_ || (place_ == Place::kBody && words_ < 2)) {
    r_.ReportUnexpected(i_);
  }
  declares_ |= words_ == 2 && !in_value_ && !in_initialisers_;
  in_value_ = true;
  words_ = 0;
  Take(After::kOperator);
}

void Reader::Phrase::Operator() {
  const Role role = r_.At(i_).role;
  const bool follows_operand = IsComplete() || after_ == After::kUnknown;
  is_class_ = false;
  if (role == Role::kPointer && !in_value_ && words_ < 2 &&
      (follows_operand || after_ == After::kPointer))
    return Take(After::kPointer);
  if (has_parameters_ && !in_value_ && (role == Role::kPointer || Is("->"))) {
    // A reference qualifier or a return type.
    words_ = 0;
    return Take(Is("->") ? After::kOperator : After::kUnknown);
  }
  if (Is("~") && !in_value_ && after_ != After::kOperand) return Take(After::kOperator);
  if (role == Role::kStep && (IsComplete() || r_.Is(i_ - 1, Role::kMacro)) &&
      !(StartsLine() && !InBrackets())) {
    in_value_ = true;
    return Take(After::kOperand);
  }
  if ((role == Role::kPrefix || role == Role::kStep) && after_ == After::kOperand) RunsOn();
  if (role == Role::kPrefix && after_ == After::kType) r_.ReportUnexpected(i_);
  const bool designates = Is(".") && after_ == After::kNothing && InBrackets();
  const bool shifts =
      Is(">") && r_.Is(i_ - 1, ">") && r_.At(i_ - 1).range.end == r_.At(i_).range.begin;
  const bool has_default =
      Is("=") && after_ == After::kPointer && (place_ == Place::kParameters || has_parameters_);
  const bool lacks_name =
      after_ == After::kType && !InBrackets() && role != Role::kPointer && !r_.Is(i_ - 1, ">");
  const bool is_binary = role == Role::kBinary || (Is("&&") && !r_.IsWord(i_ + 1));
  if (lacks_name || (is_binary && !follows_operand && !designates && !shifts && !has_default &&
                     !(Is("&&") && after_ == After::kPointer))) {
    r_.ReportUnexpected(i_);
  }
  if ((Is(".") || Is("->")) && !r_.IsWord(i_ + 1) && !r_.Is(i_ + 1, "template") &&
      !r_.Is(i_ + 1, "~") && !r_.Is(i_ + 1, Role::kScope))
    r_.ReportMissing(i_ + 1, "a name");
  if (Is("?")) ++questions_;
  declares_ |= words_ == 2 && !in_value_;
  if (Is("new")) {
    may_be_type_ = true;
  } else if (role != Role::kPointer) {
    may_be_type_ = is_alias_;
  }
  // In `(*name)(int)` the star is part of a declaration.
  in_value_ |= role != Role::kPointer || place_ != Place::kParameters;
  words_ = role == Role::kPointer && !in_value_ ? 1 : 0;
  const bool may_end = role == Role::kPointer && (may_be_type_ || r_.Is(i_ - 2, "new"));
  Take(may_end ? After::kPointer : After::kOperator);
}

size_t Reader::ReadPhrase(size_t i, Place place) { return Phrase(*this, i, place).Run(); }

size_t Reader::Group(size_t opener, Place place) {
  const absl::Cleanup leave = [this] { --depth_; };
  if (++depth_ > kDeepest) return Skip(opener);
  for (size_t i = ReadPhrase(opener + 1, place); !Ends(i); i = ReadPhrase(i + 1, place))
    ReportUnexpected(i);
  return Skip(opener);
}

}  // namespace tandem::syntax::c
