// The head of a C or C++ declaration: everything up to its name and parameters.
//
// Macros are not expanded, so a head may hold any number of identifiers, of which the grammar
// expects two at most: a type and a name. This picks those two by position and spelling.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "index/syntax/excerpt.h"
#include "index/syntax/languages/c_words.h"

namespace tandem::syntax::c {

class Head {
 public:
  enum class Form : uint8_t {
    kNameless,  // Declares nothing that can be told: a macro's use, or a forward declaration.
    kVariable,  // Or a type's name, after `typedef`.
    kFunction,
    kClass,  // A class, struct, union or enum with a body.
  };

  // `has_type` is for the declarators after a comma or a class's body. `class_name` is that of
  // the enclosing class, if any.
  Head(const Words& words, size_t first, bool has_type, std::string_view class_name);

  Form form() const { return form_; }
  // After the name and parameters; for a class, its opening brace.
  size_t end() const { return end_; }
  // With its qualifiers, or the brackets of `(*name)`. Empty for a class that has none.
  size_t name_first() const { return parts_.back().first; }
  size_t name_end() const { return parts_.back().end; }
  // Of a class.
  size_t class_key() const { return parts_[parts_.size() - 2].first; }
  std::string_view name() const { return class_name_; }
  bool is_enum() const { return is_enum_; }
  bool is_typedef() const;
  // `PACKED` in `struct {...} PACKED;`
  bool names_attribute() const { return parts_.back().spelling == WordClass::kLikelyAttribute; }

  // Drops the macros, and empties parameter lists and template arguments, where more would hide.
  void Abridge(Abridgement& out) const;

 private:
  struct Part {
    enum Kind : uint8_t { kKeyword, kType, kIdentifier, kAttribute, kPointer, kNested };
    Kind kind;
    size_t first;
    size_t end;
    WordClass spelling = WordClass::kPlain;
    size_t call = 0;             // The parenthesis after an identifier, if there is one.
    bool needs_no_type = false;  // A constructor, a destructor or an operator.
    bool follows_type = false;
    bool follows_sure_type = false;  // Not only capitals, which may be any macro.
  };

  Part ReadName(size_t first) const;
  size_t SkipOperator(size_t keyword) const;
  size_t SkipAttribute(size_t i) const;
  bool OpensNestedDeclarator(size_t i) const;
  bool ReadClass(size_t key);
  Part ReadElaboratedType(size_t key) const;
  bool ReadPart(size_t& i);
  int RankAsName(size_t index) const;
  void ChooseName();
  const Part* ChooseType() const;
  size_t After(const Part& part) const;
  void AbridgeName(const Part& part, Abridgement& out) const;
  void AbridgeNested(const Part& part, Abridgement& out) const;

  const Words words_;
  const Tokens& tokens_;
  std::string_view class_name_;
  std::vector<Part> parts_;  // Once the name is chosen, it is the last.
  size_t end_ = 0;
  Form form_ = Form::kNameless;
  bool has_type_;
  bool has_sure_type_;
  bool has_own_type_;
  bool is_enum_ = false;
};

}  // namespace tandem::syntax::c
