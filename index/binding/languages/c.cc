// Files, directives and the two dialects.
#include "index/binding/languages/c.h"

#include <algorithm>

#include "index/syntax/brackets.h"
#include "index/syntax/lexer.h"

namespace tandem::binding {
namespace c {
namespace {

constexpr int kDeepest = 300;

}  // namespace

CBinder::CBinder(const BinderInput& input)
    : Binder(input),
      is_cpp_(input.language == Language::kCpp),
      skipped_bodies_(input.skipped_bodies),
      code_(&input.tokens) {}

bool CBinder::MayNest() { return !IsStopped() && nesting_ < kDeepest; }

bool CBinder::IsSkipped(size_t opener) const {
  const uint32_t offset = code()[opener].begin;
  const auto after = std::ranges::upper_bound(skipped_bodies_, offset, {}, &ByteRange::begin);
  return code_ == &tokens_ && after != skipped_bodies_.begin() &&
         code()[Closer(opener)].end <= std::prev(after)->end;
}

void CBinder::BindFile(Node /*root*/) {
  scope().shared = Namespace("");
  BindDeclarations(0, code().size());
  for (const ByteRange directive : tokens_.directives) {
    if (MayNest()) BindDirective(directive);
  }
}

void CBinder::BindDirective(ByteRange extent) {
  syntax::Tokens directive = syntax::Tokenize({}, extent.In(tokens_.text));
  const std::string_view keyword = directive.Word(1);
  if (keyword == "define") syntax::PairBrackets(directive);
  directive.text = tokens_.text;
  for (Token& token : directive.code) {
    token.begin += extent.begin;
    token.end += extent.begin;
  }
  const Setting<const syntax::Tokens*> reading(code_, &directive);
  if (keyword == "define" && directive.IsWord(2)) return BindMacro();
  const bool is_prose = keyword == "error" || keyword == "warning";
  for (size_t i = 2; i < directive.size() && keyword != "pragma"; ++i) {
    if (directive.IsWord(i)) is_prose ? IgnoreAt(i) : void(NameAt(i, space::kMacro));
  }
}

void CBinder::BindMacro() {
  constexpr size_t kName = 2;
  const bool has_parameters = Is(kName + 1, '(') && IsAttached(kName + 1);
  const size_t first = has_parameters ? Skip(kName + 1) : kName + 1;
  // A macro is found through the outline, which knows those that `#if 0` takes out. But a lookup
  // ends at a function of this file, for which the macro may stand in.
  const bool has_namesake = std::ranges::any_of(
      out_.Find(kFileScope, Word(kName)),
      [](const Declaration* other) { return (other->spaces & kOrdinary) != 0; });
  Declaration& declared = out_.declarations.emplace_back(
      Declaration{.kind = has_parameters ? Kind::kFunction : Kind::kVariable,
                  .spaces = space::kMacro,
                  .name = Word(kName),
                  .offset = code()[kName].begin,
                  .scope = kFileScope});
  out_.by_offset.try_emplace(declared.offset, &declared);
  if (has_namesake) out_.by_name[std::pair(kFileScope, declared.name)].push_back(&declared);
  // Some headers define a hundred thousand numbers.
  if (!has_parameters && first + 1 >= code().size() && !code().IsWord(first)) return;

  InFunction function(*this);
  const Setting defining(macro_, Macro{.name = declared.name});
  for (size_t i = kName + 2; i < first; ++i) {
    const bool starts_ellipsis = Is(i, '.') && IsAny(i - 1, "(,");
    if (!code().IsWord(i) && !starts_ellipsis) continue;
    const std::string_view name = starts_ellipsis ? "__VA_ARGS__" : Word(i);
    Declare(Kind::kVariable, name, starts_ellipsis ? kNowhere : code()[i].begin);
    function->parameters.push_back({.name = name, .variadic = Is(i + 1, '.')});
    macro_.parameters[name];
  }
  function->result = BindMacroBody(first);
  function.returned.clear();
  for (Function::Parameter& parameter : function->parameters) {
    const Exprs& expected = macro_.parameters[parameter.name];
    if (!expected.empty()) parameter.type = Either(expected);
  }
  declared.value = has_parameters ? function.expr() : function->result;
}

ExprId CBinder::BindMacroBody(size_t first) {
  const auto block = Enter(Scope::Kind::kBlock);
  const ExprId value = BindStatements(first, code().size());
  // What `##` joins is only a part of a name.
  for (size_t i = first; i < code().size(); ++i) {
    if (!Is(i, '#') || !Is(i + 1, '#') || Is(i - 1, ',')) continue;
    for (const size_t part : {i - 1, i + 2}) {
      if (code().IsWord(part) && !macro_.parameters.contains(Word(part))) IgnoreAt(part);
    }
  }
  return value;
}

namespace {

constexpr std::string_view kPrelude = R"(
template <class T> struct __pointer { T __pointee; __pointer<T> __moved; };
typedef unsigned long size_t, uintptr_t, uint64_t;
typedef long ssize_t, ptrdiff_t, intptr_t, int64_t;
typedef unsigned uint32_t;
typedef int int32_t;
typedef unsigned short uint16_t;
typedef short int16_t;
typedef unsigned char uint8_t;
typedef signed char int8_t;

namespace std {
template <class A, class B> struct pair { pair(...); A first; B second; };
template <class A, class B, class C, class D> struct tuple { tuple(...); A __a; B __b; C __c; D __d; };
template <class T> struct __iterator { T __pointee; __iterator<T> __moved; };
template <class T> struct __range {
  typedef T value_type, reference, const_reference;
  typedef __iterator<T> iterator, const_iterator, reverse_iterator, const_reverse_iterator;
  iterator begin(), end(), cbegin(), cend(), rbegin(), rend(), crbegin(), crend();
  iterator find(...), lower_bound(...), upper_bound(...), erase(...);
  size_t size();
  bool empty();
};
template <class T> struct __sequence : __range<T> {
  __sequence(...);
  T operator[](...);
  T at(...), front(), back(), top(), emplace_back(...), emplace_front(...);
  T* data();
};
template <class K, class V> struct __map : __range<pair<K, V>> {
  __map(...);
  typedef K key_type;
  typedef V mapped_type;
  V operator[](...);
  V at(...);
  pair<__iterator<pair<K, V>>, bool> insert(...), emplace(...), try_emplace(...);
};
template <class T> struct __owner { __owner(...); T __pointee; T* get(); T* release(); operator bool(); };
struct string : __sequence<char> { const char* c_str(); string substr(...); };
struct string_view : __sequence<char> { string_view substr(...); };
template <class T> struct vector : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct initializer_list : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct set : __sequence<T> {};
template <class T> struct multiset : __sequence<T> {};
template <class T> struct unordered_set : __sequence<T> {};
template <class K, class V> struct map : __map<K, V> {};
template <class K, class V> struct multimap : __map<K, V> {};
template <class K, class V> struct unordered_map : __map<K, V> {};
template <class T> struct unique_ptr : __owner<T> {};
template <class T> struct shared_ptr : __owner<T> {};
template <class T> struct weak_ptr { weak_ptr(...); shared_ptr<T> lock(); };
template <class T> struct optional : __owner<T> { T value(), value_or(...), emplace(...); };
template <class T> struct atomic { atomic(...); T load(...), exchange(...); operator T(); };
template <class T> struct reference_wrapper { reference_wrapper(...); T get(); operator T(); };
template <class F> using function = F;
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class A, class B> pair<A, B> make_pair(A, B);
template <class T> T move(T);
template <class T> T forward(T);
template <class T> T exchange(T, ...);
template <class T> T declval();
template <class T> T* get_if(...);
template <class T> T find(T, ...);
template <class T> T find_if(T, ...);
template <class T> T lower_bound(T, ...);
template <class T> T upper_bound(T, ...);
template <class T> T next(T, ...);
template <class T> T prev(T, ...);
}
)";

constexpr Dialect DialectFor(bool is_cpp) {
  return {.bind = BindWith<CBinder>,
          .prelude = kPrelude,
          .prelude_language = Language::kCpp,
          .reads_tokens = true,
          .bodies_are_private = true,
          .implicit_receiver = is_cpp,
          .overloads = is_cpp};
}

}  // namespace
}  // namespace c

extern constexpr Dialect kCDialect = c::DialectFor(/*is_cpp=*/false);
extern constexpr Dialect kCppDialect = c::DialectFor(/*is_cpp=*/true);

}  // namespace tandem::binding
