// The names, macros, literals and keywords of a phrase.
#include "index/syntax/languages/c_phrase.h"
#include "protocol/base/strings.h"

namespace tandem::syntax::c {

void Reader::Phrase::Name() {
  const bool is_qualified = std::exchange(is_qualified_, false);
  const bool is_member = r_.Is(i_ - 1, ".") || r_.Is(i_ - 1, "->");
  if (IsComplete() && !JoinsString()) {
    // Some attributes are spelt like names: `int cold f()`.
    const bool follows_attribute = place_ == Place::kOutside && words_ == 2 && !has_parameters_ &&
                                   !StartsLine() && r_.Is(i_ + 1, "(");
    const bool declares =
        !in_value_ && words_ < 2 && !has_parameters_ &&
        (after_ == After::kType || r_.Is(i_ - 1, Role::kName)) &&
        !(place_ == Place::kBody && StartsLine() && (!IsIndented() || i_ == first_ + 1));
    const bool completes_type = after_ == After::kType && words_ == 0;
    if (!declares && !completes_type && !follows_attribute) RunsOn();
  }
  if (!is_qualified && !is_member) words_ = std::min(words_ + 1, 2);
  Take(After::kOperand);
  TemplateArguments();
}

void Reader::Phrase::Member() {
  const bool is_type = has_parameters_ && !in_value_;
  is_type ? Macro() : Name();
}

// `"%" PRId64`
bool Reader::Phrase::JoinsString() const {
  return r_.Is(i_ - 1, Role::kString) &&
         ((r_.Is(i_ + 1, Role::kString) && r_.At(i_).text.find("fmt") != std::string_view::npos) ||
          r_.At(i_).text.starts_with("PRI") || r_.At(i_).text.starts_with("SCN"));
}

void Reader::Phrase::Macro() {
  const bool is_keyword = IsLower(r_.At(i_).text[0]);
  const bool is_operand =
      in_value_ && !is_alias_ && !is_keyword && !r_.At(i_).text.starts_with("__");
  const bool is_second_operand =
      is_operand && !r_.Is(i_ - 1, Role::kString) && !r_.Is(i_ + 1, Role::kString) &&
      !(r_.Is(i_ - 1, Role::kMacro) && StartsLine() && InBrackets() && r_.Is(i_ + 1, "("));
  const bool is_at_margin = !is_keyword && place_ == Place::kBody && StartsLine() && !IsIndented();
  if (after_ == After::kOperand && (is_second_operand || is_at_margin)) RunsOn();
  if (is_over_) return;
  const bool is_qualified = std::exchange(is_qualified_, false);
  if (Is("requires")) return Constraint();
  // A name in capitals may also be declared, or be a type.
  const bool is_attribute = words_ == 2 && !is_qualified && !in_value_;
  if (Is("throw") || Is("delete")) in_value_ = !has_parameters_ || in_value_;
  const bool is_assembly = r_.At(i_).text.starts_with("__asm") || Is("asm");
  Take(After::kUnknown);
  if (is_assembly) {
    while (!r_.Ends(i_) && r_.At(i_).role <= Role::kStatement) ++i_;
    if (Is("(")) i_ = r_.Skip(i_);
  } else if (r_.At(i_ - 1).text.ends_with('*')) {
    words_ = 1;
  } else if (Is("(")) {
    has_parameters_ |= !in_value_ && words_ == 1 && !is_keyword && place_ == Place::kOutside &&
                       r_.Is(r_.Skip(i_), "{");
    MacroArguments();
    if (is_operand && !InBrackets()) after_ = After::kOperand;
  } else if (is_operand && !Is("<") &&
             !(may_be_type_ && (Is(Role::kQualifier) || Is(Role::kType)))) {
    after_ = After::kOperand;
  } else {
    TemplateArguments();
  }
  if (is_attribute && StartsLine() && !IsIndented() && !Is("{") && !r_.Is(i_ + 1, "("))
    after_ = After::kOperand;
}

// These may be anything, so only a plain list is read.
void Reader::Phrase::MacroArguments() {
  const std::string_view name = r_.At(i_ - 1).text;
  const size_t next = r_.Skip(i_);
  const bool stands_alone =
      only_macros_ && !InBrackets() && r_.At(next).starts_line && !r_.Is(next, "{");
  const bool is_code = in_value_ || place_ == Place::kBody;
  bool is_plain = !IsLower(name[0]) && name != "_Generic" && !name.ends_with("__") && !stands_alone;
  for (size_t i = i_ + 1; is_plain && !r_.Ends(i); i = r_.Skip(i)) {
    const bool starts_item = i == i_ + 1 || r_.Is(i - 1, Role::kComma);
    const bool ends_item = r_.Ends(i + 1) || r_.Is(i + 1, Role::kComma);
    const Role role = r_.At(i).role;
    if (role == Role::kSemicolon) is_plain = i == i_ + 1 && !ends_item;
    if (role == Role::kStatement)
      is_plain = !r_.Is(i, "return") && r_.IsWord(i + 1) && !r_.Is(i, "goto");
    if (role >= Role::kPrefix && role <= Role::kBinary) is_plain = !starts_item || !ends_item;
    if (role == Role::kComma) is_plain = is_code ? !r_.Ends(i + 1) : !starts_item && !ends_item;
    if (role == Role::kColon) is_plain = is_code;
    if (r_.Is(i, "{")) is_plain = !starts_item;
  }
  const bool declares = !in_value_ && (place_ != Place::kBody || only_macros_ || r_.Is(next, "{"));
  i_ = is_plain ? r_.Group(i_, declares ? Place::kParameters : Place::kArguments) : r_.Skip(i_);
}

// What follows `requires` is too free to be judged.
void Reader::Phrase::Constraint() {
  const bool is_expression = in_value_ || after_ == After::kOperator;
  while (!r_.Ends(i_) && !Is(Role::kSemicolon) && !Is("{")) i_ = r_.Skip(i_);
  if (is_expression && Is("{")) i_ = r_.Skip(i_);
  has_parameters_ |= !is_expression;
  after_ = After::kUnknown;
}

void Reader::Phrase::Literal() {
  const bool joins =
      Is(Role::kString) &&
      (r_.Is(i_ - 1, Role::kString) || r_.Is(i_ - 1, Role::kMacro) || r_.Is(i_ - 1, "extern") ||
       (r_.Is(i_ - 1, Role::kName) && r_.Is(i_ - 2, Role::kString)) ||
       (r_.Is(i_ - 1, ")") && r_.Is(r_.At(i_ - 1).partner - 1, Role::kMacro)));
  if (Is(Role::kString) && r_.Is(i_ - 1, "extern")) {
    is_namespace_ = r_.Is(i_ + 1, "{");
    return Take(After::kType);
  }
  if (IsComplete() && !joins) RunsOn();
  if (place_ == Place::kOutside && i_ == first_) r_.ReportUnexpected(i_);
  in_value_ = true;
  may_be_type_ = false;
  Take(After::kOperand);
}

void Reader::Phrase::Keyword() {
  const Role role = r_.At(i_).role;
  if (Is("template") && after_ == After::kOperator) return Take(After::kOperator);
  if (after_ == After::kOperand) {
    const bool qualifies = role == Role::kQualifier && (words_ < 2 || has_parameters_) &&
                           (may_be_type_ || !in_value_) &&
                           (!StartsLine() || (IsIndented() && !InBrackets()) ||
                            (has_parameters_ && r_.At(i_ + 1).role != Role::kName &&
                             r_.At(i_ + 1).role != Role::kType));
    const bool follows_attribute =
        !in_value_ && !InBrackets() && words_ < 2 && r_.Is(i_ - 1, Role::kName) &&
        (!StartsLine() || (role == Role::kType && place_ != Place::kBody));
    if (!qualifies && !follows_attribute) RunsOn();
  } else {
    const bool is_in_value = role == Role::kSpecifier && in_value_ && !r_.Is(i_ - 1, "[");
    const bool is_doubled = r_.Is(i_ - 1, r_.At(i_).text) && !Is("long");
    const bool is_stray_type = role == Role::kType && !may_be_type_ && after_ != After::kType &&
                               !r_.Is(i_ - 1, "new") && !r_.Is(i_ - 1, ")") &&
                               !r_.Is(i_ + 1, "(") && !r_.Is(i_ + 1, "{") &&
                               after_ != After::kUnknown;
    if (is_in_value || is_doubled || is_stray_type) r_.ReportUnexpected(i_);
  }
  if (is_over_) return;
  if (Is("using") && r_.Is(i_ + 1, Role::kName) && r_.At(i_ + 2).role <= Role::kQualifier &&
      !r_.Is(i_ + 2, Role::kMacro) && !r_.At(i_ + 2).starts_line)
    r_.ReportMissing(i_ + 2, R"("=")");
  is_alias_ |= Is("using");
  is_namespace_ |= Is("namespace");
  is_enum_ |= Is("enum");
  if (role == Role::kClassKey && !has_parameters_) is_class_ = true;
  if (role == Role::kClassKey) words_ = 0;
  if (role == Role::kType && !has_parameters_) words_ = 1;
  const bool is_template = Is("template");
  Take(has_parameters_ && role == Role::kQualifier && after_ == After::kOperand ? after_
                                                                                : After::kType);
  if (is_template) TemplateArguments();
}

void Reader::Phrase::StatementKeyword() {
  if (Is("default") && r_.Is(i_ - 1, "=")) return Take(After::kOperand);
  if (Is("try") && has_parameters_) {
    while (!r_.Ends(i_) && !Is("catch")) i_ = r_.Skip(i_);
    while (Is("catch")) i_ = r_.Control(i_);
    is_over_ = true;
  } else if (InBrackets() || !StartsLine()) {
    r_.ReportUnexpected(i_);
    Take(After::kUnknown);
  } else {
    RunsOn();
  }
}

// Passes over them, if they start here.
void Reader::Phrase::TemplateArguments() {
  if (!r_.is_cpp_ || !Is("<") || is_over_) return;
  constexpr size_t kLongest = 400;
  int depth = 0;
  size_t steps = 0;
  for (size_t i = i_; !r_.Ends(i) && !r_.Is(i, Role::kSemicolon) && ++steps < kLongest;
       i = r_.Skip(i)) {
    if (r_.Is(i, Role::kStatement)) return;
    if (r_.Is(i, "<") && (r_.IsWord(i - 1) || r_.Is(i - 1, "template"))) ++depth;
    if (!r_.Is(i, ">") || --depth > 0) continue;
    if (r_.Is(i + 1, Role::kValue)) return;
    CheckTemplateArguments(i);
    i_ = i + 1;
    // It may also have been two comparisons.
    after_ = in_value_ || words_ == 0 ? After::kUnknown : After::kType;
    return;
  }
}

void Reader::Phrase::CheckTemplateArguments(size_t close) {
  const bool are_parameters = r_.Is(i_ - 1, "template");
  for (size_t i = i_; i < close; i = r_.Skip(i)) {
    const Role next = r_.At(i + 1).role;
    const bool needs_operand = r_.Is(i, ",") || r_.Is(i, "=") || r_.Is(i, "==") || r_.Is(i, "::");
    if ((needs_operand && (r_.Is(i + 1, ">") || r_.Is(i + 1, "="))) ||
        ((needs_operand || r_.Is(i, "<")) && next == Role::kComma))
      r_.ReportUnexpected(i + 1);
    const bool is_declared = r_.At(i - 1).role <= Role::kClassKey || r_.Is(i - 1, "typename");
    const bool is_complete =
        r_.Is(i, Role::kValue) || (r_.Is(i, Role::kName) && (!are_parameters || is_declared));
    if (is_complete &&
        ((next <= Role::kClassKey && next != Role::kMacro) || r_.Is(i + 1, "typename")))
      r_.ReportMissing(i + 1, R"("," or an operator)");
  }
}

}  // namespace tandem::syntax::c
