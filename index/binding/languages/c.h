// The binder of C and C++.
//
// It reads tokens, not a tree. Without their macros' definitions the grammars reject most real
// files and lose whole functions in recovery, and they never look inside a `#define`. This reader
// expects no particular token anywhere, so what it cannot make out costs only that name's type. It
// shares c_head.h with the outline, so both take the same word for a declaration's name.
//
// Places are indexes of tokens. A method that takes one by reference moves it past what it read.
#pragma once

#include <map>

#include "index/binding/binder.h"
#include "index/binding/languages/c_names.h"
#include "index/syntax/languages/c_head.h"

namespace tandem::binding::c {

using syntax::Token;
using syntax::c::Head;
using syntax::c::WordClass;

// A macro may stand anywhere.
inline constexpr Spaces kOrdinary = space::kValue | space::kType | space::kMacro;
inline constexpr Spaces kTypeName = space::kType | space::kMacro;

class CBinder final : public Binder {
 public:
  explicit CBinder(const BinderInput& input);

 private:
  // What comes before a declaration's first declarator.
  struct Specifiers {
    ExprId type = kUnknown;
    bool is_auto = false;
    bool is_static = false;
    bool is_extern = false;
    bool is_typedef = false;
  };
  // Where a declaration goes. The current scope may lie inside that, and hold template parameters.
  struct Site {
    ScopeId home = kNoScope;
    std::vector<std::string_view> type_parameters;
    bool is_friend = false;
  };
  struct Declared {
    std::string_view name;
    uint32_t offset = kNowhere;
    bool is_qualified = false;
  };
  struct Macro {
    std::string_view name;
    // What its body expects of each parameter.
    std::map<std::string_view, Exprs> parameters;
  };

  // c.cc
  void BindFile(Node root) override;
  ExprId Lower(Node /*node*/, ExprId /*expected*/) override { return kUnknown; }
  void BindDirective(ByteRange extent);
  void BindMacro();
  ExprId BindMacroBody(size_t first);
  bool IsSkipped(size_t opener) const;
  // Whether a method that has just counted itself in `nesting_` may go on.
  bool MayNest();

  // c_declarations.cc
  void BindDeclarations(size_t i, size_t end);
  size_t BindDeclaration(size_t i, size_t end);
  size_t BindNamespace(size_t i, size_t end);
  size_t BindUsing(size_t i, size_t end, const Site& site);
  size_t BindTemplateParameters(size_t opener, Site& site);
  size_t BindDeclarators(size_t i, size_t end, const Site& site);
  size_t BindDeclarator(const Head& head, size_t i, size_t end, const Specifiers& specifiers,
                        const Site& site);
  // Enters the classes and namespaces that qualify the name.
  Declared EnterOwners(size_t first, size_t end);
  Declaration& DeclareAt(const Site& site, Kind kind, const Declared& declared, Spaces spaces);
  ExprId BindInitializer(size_t& i, size_t end, ExprId type, bool constructs);
  size_t BindStructuredBinding(size_t opener, size_t end);
  bool IsLocal(ScopeId home) const;
  std::string_view PathTo(std::string_view inner);

  // c_functions.cc
  size_t BindFunction(const Head& head, size_t end, ExprId result, const Specifiers& specifiers,
                      const Site& site);
  size_t BindMacroFunction(size_t name);
  std::vector<Function::Parameter> BindParameters(size_t opener);
  Function::Parameter BindParameter(size_t first, size_t end);
  // From after the parameters up to the body, the initializers or the end.
  void BindFunctionTail(size_t& i, size_t end, InFunction& function);
  void BindMemberInitializers(size_t& i, size_t end);
  ExprId BindLambda(size_t& i, size_t end);

  // c_types.cc
  Specifiers BindSpecifiers(size_t& i, size_t end);
  ExprId BindTag(size_t& i, size_t end);
  ExprId BindPointers(size_t& i, size_t end, ExprId type);
  ExprId BindSuffixes(size_t& i, size_t end, ExprId type);
  // `(*name)(int)`. Sets `declared` if there is a name.
  ExprId BindNested(size_t& i, size_t end, ExprId type, Declared& declared);
  ExprId BindType(size_t& i, size_t end);
  ExprId BindTypeOrValue(size_t first, size_t end);
  ExprId BindClass(const Head& head, const Site& site);
  void BindEnumerators(size_t opener, ScopeId also_in);
  ExprId BindQualifiedName(size_t& i, Spaces spaces);
  ExprId BindTemplateArguments(size_t& i, ExprId generic, bool is_sure);
  size_t SkipTemplateArguments(size_t i, bool is_sure) const;
  size_t SkipQualifiedName(size_t i) const;
  bool StartsType(size_t i) const;
  ExprId PointerTo(ExprId type) { return Builtin(kPointer, {type}); }

  // c_statements.cc
  enum class Position : uint8_t { kStatement, kCondition, kArgument };
  // These return the value of the last statement.
  ExprId BindBlock(size_t opener);
  ExprId BindStatements(size_t i, size_t end);
  ExprId BindStatement(size_t& i, size_t end);
  void BindControl(size_t& i, size_t end);
  void BindCondition(size_t opener, bool is_for);
  bool StartsDeclaration(size_t i, Position position) const;

  // c_values.cc
  // All up to `end`, whatever it is. Returns the value of the last expression.
  ExprId BindSequence(size_t i, size_t end);
  ExprId BindExpression(size_t& i, size_t end, ExprId expected = kUnknown);
  ExprId BindOperand(size_t& i, size_t end, ExprId expected);
  ExprId BindPrimary(size_t& i, size_t end, ExprId expected);
  ExprId BindWord(size_t& i, size_t end);
  ExprId BindNew(size_t& i, size_t end);
  ExprId BindPostfixes(size_t& i, size_t end, ExprId value);
  bool IsCast(size_t opener) const;
  ExprId BindArguments(ExprId callee, size_t opener);
  std::optional<ExprId> BindWellKnownMacro(size_t name);
  ExprId BindDesignator(size_t& i, size_t end, ExprId type);
  ExprId BindBraces(size_t opener, ExprId type);
  ExprId NameAt(size_t i, Spaces spaces);
  ExprId MemberAt(ExprId operand, size_t i, Spaces spaces = kField);
  void IgnoreAt(size_t i) { out_.uses[code()[i].begin] = kUnknown; }
  ExprId Pointee(ExprId pointer) { return Member(pointer, kPointee, kField); }
  ExprId Dereferenced(ExprId value);
  ExprId ElementOf(ExprId range);
  // The name that a class's field has by its position; empty if that is a late one.
  static std::string_view NameOfPosition(size_t position);

  struct Span {
    size_t first;
    size_t end;
  };
  std::vector<Span> SplitAtCommas(size_t first, size_t end, bool holds_types = false) const;

  const syntax::Tokens& code() const { return *code_; }
  syntax::c::Words words() const { return {*code_, is_cpp_}; }
  bool Is(size_t i, char kind) const { return code().Is(i, kind); }
  bool IsAny(size_t i, std::string_view kinds) const { return code().IsAny(i, kinds); }
  std::string_view Word(size_t i) const { return code().Word(i); }
  WordClass ClassOf(size_t i) const { return words().ClassOf(i); }
  size_t Skip(size_t i) const { return code().Skip(i); }
  size_t Closer(size_t opener) const { return code()[opener].partner; }
  // With nothing between it and the token before.
  bool IsAttached(size_t i) const { return code()[i - 1].end == code()[i].begin; }
  Declared DeclaredAt(size_t i) const { return {Word(i), code()[i].begin}; }

  const bool is_cpp_;
  const std::span<const ByteRange> skipped_bodies_;
  // The file's, or those of one directive.
  const syntax::Tokens* code_;
  int nesting_ = 0;
  // Of the namespaces and classes around, dotted.
  std::string_view path_;
  std::string_view class_name_;
  size_t field_count_ = 0;
  std::map<std::string_view, ScopeId> namespaces_;
  Macro macro_;
};

}  // namespace tandem::binding::c
