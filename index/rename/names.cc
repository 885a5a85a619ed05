#include "index/rename/names.h"

#include <re2/re2.h>

#include <algorithm>

#include "index/lookup/declarations.h"
#include "index/lookup/symbol.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem::rename {
namespace {

constexpr size_t kLongestName = 255;

constexpr std::string_view kOfC =
    "auto break case char const continue default do double else enum extern float for goto if "
    "inline int long register return short signed sizeof static struct switch typedef union "
    "unsigned void volatile while alignas alignof bool constexpr false nullptr static_assert "
    "thread_local true asm";

// Only the words that are reserved wherever they stand.
std::string_view KeywordsOf(Language language) {
  switch (language) {
    case Language::kC:
      return "restrict typeof _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn "
             "_Static_assert _Thread_local";
    case Language::kCpp:
      return "and and_eq bitand bitor catch char8_t char16_t char32_t class compl concept "
             "consteval constinit const_cast co_await co_return co_yield decltype delete "
             "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq "
             "operator or or_eq private protected public reinterpret_cast requires static_cast "
             "template this throw try typeid typename using virtual wchar_t xor xor_eq";
    case Language::kPython:
      return "False None True and as assert async await break class continue def del elif else "
             "except finally for from global if import in is lambda nonlocal not or pass raise "
             "return try while with yield";
    case Language::kTypeScript:
    case Language::kTsx:
    case Language::kJavaScript:
      return "arguments await break case catch class const continue debugger default delete do "
             "else enum eval export extends false finally for function if implements import in "
             "instanceof interface let new null package private protected public return static "
             "super switch this throw true try typeof undefined var void while with yield";
    case Language::kGo:
      return "_ break case chan const continue default defer else fallthrough for func go goto if "
             "import interface map package range return select struct switch type var";
    case Language::kRust:
      return "_ Self abstract as async await become box break const continue crate do dyn else "
             "enum extern false final fn for if impl in let loop macro match mod move mut "
             "override priv pub ref return self static struct super trait true try type typeof "
             "unsafe unsized use virtual where while yield";
    case Language::kJava:
      return "_ abstract assert boolean break byte case catch char class const continue default "
             "do double else enum extends false final finally float for goto if implements "
             "import instanceof int interface long native new null package private protected "
             "public return short static strictfp super switch synchronized this throw throws "
             "transient true try void volatile while";
    case Language::kCSharp:
      return "abstract as base bool break byte case catch char checked class const continue "
             "decimal default delegate do double else enum event explicit extern false finally "
             "fixed float for foreach goto if implicit in int interface internal is lock long "
             "namespace new null object operator out override params private protected public "
             "readonly ref return sbyte sealed short sizeof stackalloc static string struct "
             "switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual "
             "void volatile while";
    case Language::kKotlin:
      return "_ as break class continue do else false for fun if in interface is null object "
             "package return super this throw true try typealias typeof val var when while";
    case Language::kSwift:
      return "_ Any Self as associatedtype break case catch class continue default defer deinit "
             "do else enum extension fallthrough false fileprivate for func guard if import in "
             "init inout internal is let nil operator private protocol public repeat rethrows "
             "return self static struct subscript super switch throw throws true try typealias "
             "var where while";
    case Language::kRuby:
      return "BEGIN END alias and begin break case class def defined? do else elsif end ensure "
             "false for if in module next nil not or redo rescue retry return self super then "
             "true undef unless until when while yield";
    case Language::kPhp:
      return "abstract and array as break callable case catch class clone const continue declare "
             "default die do echo else elseif empty enddeclare endfor endforeach endif endswitch "
             "endwhile eval exit extends false final finally fn for foreach function global goto "
             "if implements include include_once instanceof insteadof interface isset list match "
             "namespace new null or parent print private protected public readonly require "
             "require_once return self static switch throw trait true try unset use var while xor "
             "yield";
    case Language::kLua:
      return "and break do else elseif end false for function goto if in local nil not or repeat "
             "return then true until while";
    case Language::kBash:
      return "case coproc do done elif else esac fi for function if in select then time until "
             "while";
    default:
      return "";
  }
}

bool IsKeyword(Language language, SymbolKind kind, std::string_view name) {
  const bool is_c = IsCFamily(language);
  if (IsScript(language) && kind == SymbolKind::kMethod) return name == "constructor";
  if (language == Language::kBash && !IsFunctionOrMethod(kind)) return false;
  if (language != Language::kPhp)
    return IsAmong(name, KeywordsOf(language)) || (is_c && IsAmong(name, kOfC));
  if (kind == SymbolKind::kVariable || kind == SymbolKind::kProperty) return name == "this";
  return kind != SymbolKind::kMethod && IsAmong(ToLower(name), KeywordsOf(language));
}

// What comes before a name's first letter and says what sort of thing it names.
std::string_view SigilOf(Language language, std::string_view name) {
  const char* sigils = IsScript(language) ? "#" : language == Language::kRuby ? "@$" : "";
  return name.substr(0, name.find_first_not_of(sigils));
}

bool IsIdentifier(Language language, SymbolKind kind, std::string_view name) {
  static const RE2 kPlain(R"([\pL_][\pL\p{Nd}\p{Mn}\p{Mc}_]*)");
  static const RE2 kWithDollars(R"([\pL_$][\pL\p{Nd}\p{Mn}\p{Mc}_$]*)");
  static const RE2 kAscii(R"([A-Za-z_]\w*)");
  static const RE2 kCommand(R"([A-Za-z_][\w:.-]*)");
  name.remove_prefix(SigilOf(language, name).size());
  if (language == Language::kRuby && IsFunctionOrMethod(kind) &&
      (name.ends_with('?') || name.ends_with('!'))) {
    name.remove_suffix(1);
  }
  const RE2* pattern = &kPlain;
  if (IsScript(language) || language == Language::kJava) pattern = &kWithDollars;
  if (language == Language::kLua) pattern = &kAscii;
  if (language == Language::kBash) pattern = IsFunctionOrMethod(kind) ? &kCommand : &kAscii;
  return RE2::FullMatch(std::string(name), *pattern);
}

// Whether the language itself calls what has that name.
bool IsSpecial(Language language, SymbolKind kind, std::string_view name) {
  if (language == Language::kPython) return name.starts_with("__") && name.ends_with("__");
  if (!IsFunctionOrMethod(kind)) return false;
  if (IsScript(language)) return name == "constructor";
  switch (language) {
    case Language::kPhp:
    case Language::kLua:
      return name.starts_with("__");
    case Language::kRuby:
      return name == "initialize";
    case Language::kSwift:
      return IsAmong(name, "init deinit subscript");
    case Language::kKotlin:
      return name == "constructor";
    case Language::kGo:
      return name == "init" && kind == SymbolKind::kFunction;
    default:
      return false;
  }
}

}  // namespace

StatusOr<std::string> CheckNewName(const Symbol& symbol, std::string_view written) {
  const Language language = symbol.document->language();
  const SymbolKind kind = symbol.definition().kind;
  const std::string_view old_name = symbol.name();
  const std::string_view title = syntax::UnitOf(language).title;
  const auto wrong = [](std::string_view name, std::string_view why) {
    return Error(ErrorCode::kInvalidInput, "\"{}\" {}", EscapeControls(Abbreviate(name, 100)), why);
  };
  if (!IsCode(language))
    return wrong(old_name, "is a key or a heading, not a name in code; use apply_diff");
  if (IsSpecial(language, kind, old_name) || !IsIdentifier(language, kind, old_name))
    return wrong(old_name, fmt::format("is a name that {} prescribes, so it cannot change", title));

  std::string_view name = Trim(written);
  const bool is_variable = kind == SymbolKind::kVariable || kind == SymbolKind::kProperty;
  if (language == Language::kPhp && is_variable && name.starts_with('$')) name.remove_prefix(1);
  if (name == old_name) return wrong(name, "is its name already; pass another newName");
  if (name.size() > kLongestName || !IsIdentifier(language, kind, name)) {
    return wrong(
        name, fmt::format("is not an identifier in {}; pass a plain, unqualified newName", title));
  }
  if (IsKeyword(language, kind, name) || IsSpecial(language, kind, name))
    return wrong(name, fmt::format("is reserved in {}; pass another newName", title));
  if (const std::string_view sigil = SigilOf(language, old_name);
      sigil != SigilOf(language, name)) {
    return wrong(name, fmt::format("would name another sort of thing; start it with {}",
                                   sigil.empty() ? "a letter" : sigil));
  }
  if (language == Language::kRuby && !IsFunctionOrMethod(kind) &&
      IsUpper(name.front()) != IsUpper(old_name.front())) {
    return wrong(name, "would name another sort of thing: in Ruby a capital starts a constant");
  }
  return std::string(name);
}

}  // namespace tandem::rename
