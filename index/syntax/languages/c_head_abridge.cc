// Rewrites a head once its name is known.
#include <algorithm>
#include <span>
#include <tuple>

#include "index/syntax/languages/c_head.h"

namespace tandem::syntax::c {

// The identifier that is the type, if the type is one.
const Head::Part* Head::ChooseType() const {
  if (!has_own_type_) return nullptr;
  const Part* type = nullptr;
  const bool may_lack_type = parts_.back().needs_no_type;
  for (const Part& part : std::span(parts_).first(parts_.size() - 1)) {
    if (part.kind == Part::kType) return nullptr;
    if (part.kind == Part::kPointer) return type;
    if (part.kind != Part::kIdentifier) continue;
    // Of two macros, one with arguments or in capitals is less likely a type than `__u32` is.
    const auto doubt = [&](const Part& p) {
      return std::tuple(p.spelling, p.call != 0, !tokens_.Word(p.first).starts_with("__"));
    };
    if (!type || doubt(part) <= doubt(*type)) type = &part;
  }
  return type && may_lack_type && type->spelling != WordClass::kPlain ? nullptr : type;
}

void Head::AbridgeName(const Part& part, Abridgement& out) const {
  for (size_t i = part.first; i < part.end; ++i) {
    if (words_.is_cpp() && tokens_.Word(i) == "operator") return out.Replace(i, part.end, "f");
    if (tokens_.Word(i) == "template") out.Drop(i, i + 1);
    if (const size_t end = words_.SkipAngles(i); end > i) {
      out.Drop(i + 1, end - 1);
      i = end - 1;
    }
  }
}

void Head::AbridgeNested(const Part& part, Abridgement& out) const {
  for (size_t i = part.first; i < end_; ++i) {
    size_t end = i;
    while (tokens_.IsAny(end, "wS")) end = words_.SkipAngles(end + 1);
    if (end > i && tokens_.Is(end - 1, Token::kScope) && tokens_.Is(end, '*')) {
      out.Drop(i, end);  // The class of a pointer to a member.
      i = end;
    } else if (tokens_.Is(i, '[') ||
               (tokens_.Is(i, '(') && tokens_.IsAny(i - 1, "w)") && i > part.first)) {
      out.Hollow(i);
      i = tokens_[i].partner;
    } else if (tokens_.IsWord(i) && tokens_.IsAny(i + 1, "w*&")) {
      out.Drop(i, i + 1);
    }
  }
}

void Head::Abridge(Abridgement& out) const {
  const Part* type = ChooseType();
  const Part& name = parts_.back();

  for (const Part& part : std::span(parts_).first(parts_.size() - 1)) {
    const bool is_simple = part.end == part.first + 1 && !part.call;
    if (&part == type || (part.kind == Part::kType && form_ != Form::kClass)) {
      // `T (*f)();` could as well be an expression.
      const bool is_ambiguous =
          name.kind == Part::kNested && &part == &parts_.front() && parts_[1].kind != Part::kType;
      if (!is_simple || is_ambiguous)
        out.Replace(part.first, After(part), is_ambiguous ? "struct T" : "T");
    } else if (part.kind == Part::kPointer) {
      if (!is_simple || tokens_.Is(part.first, '^')) out.Replace(part.first, part.end, "*");
    } else if (part.kind != Part::kKeyword && part.kind != Part::kType) {
      // A macro at the start belongs to the extent, so something harmless takes its place.
      const bool starts_extent =
          &part == &parts_.front() && has_own_type_ && !is_typedef() && form_ != Form::kClass;
      out.Replace(part.first, After(part), starts_extent ? "inline" : "");
    }
  }
  if (form_ == Form::kClass) {
    out.Drop(parts_[parts_.size() - 2].end, name.first);
    out.Drop(name.end, end_);
  } else if (name.kind == Part::kNested) {
    return AbridgeNested(name, out);
  } else if (!name.follows_type && !name.needs_no_type) {
    // A macro's use is named by the whole of it, `TEST(Ring, Wraps)`, and so like nothing else.
    const bool is_macro = name.spelling != WordClass::kPlain;
    out.Replace(name.first, is_macro ? end_ : name.end, is_macro ? "int f()" : "int f");
  }
  AbridgeName(name, out);
  if (form_ != Form::kFunction) return;
  out.Drop(name.end, name.call);
  out.Hollow(name.call);
}

}  // namespace tandem::syntax::c
