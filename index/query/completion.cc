#include "index/query/completion.h"

#include <set>

#include "index/lookup/definitions.h"
#include "index/query/fuzzy.h"
#include "index/query/members.h"
#include "index/query/occurrences.h"
#include "index/resolve/judge.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using binding::Declaration;
using binding::Scope;

constexpr size_t kMostSuggestions = 200;
constexpr size_t kMostOfWorkspace = 100;
constexpr auto kPatience = std::chrono::milliseconds(500);
// Stands in for the name being typed. It mends a dangling dot for the parser, and the text stays
// the same from one keystroke to the next, so it is bound only once.
constexpr std::string_view kPlaceholder = "tandemCursor";

// What makes a statement of a name that ends its line, where the grammar insists on more.
std::string_view EndingFor(Language language, std::string_view rest) {
  if (!Trim(rest.substr(0, rest.find('\n'))).empty()) return "";
  if (language == Language::kLua) return "()";
  const bool needs_semicolon =
      language == Language::kJava || language == Language::kCSharp || language == Language::kPhp;
  return needs_semicolon ? ";" : "";
}

SymbolKind KindOf(const Declaration& declaration, bool is_member) {
  switch (declaration.kind) {
    case Declaration::Kind::kFunction:
      return is_member ? SymbolKind::kMethod : SymbolKind::kFunction;
    case Declaration::Kind::kType:
      return SymbolKind::kClass;
    case Declaration::Kind::kAlias:
    case Declaration::Kind::kTypeParameter:
      return SymbolKind::kType;
    case Declaration::Kind::kNamespace:
      return SymbolKind::kNamespace;
    case Declaration::Kind::kImport:
      return SymbolKind::kImport;
    default:
      return is_member ? SymbolKind::kProperty : SymbolKind::kVariable;
  }
}

class Suggester {
 public:
  // `file` has the placeholder at `offset`.
  Suggester(Search& search, const Outlined& file, uint32_t offset, std::string_view typed)
      : search_(search),
        file_(file),
        offset_(offset),
        typed_(ToLower(typed)),
        stop_(search.stop().Within(kPatience)),
        modules_(search),
        program_(search, modules_, std::string(kPlaceholder)),
        resolver_(program_),
        unit_(resolver_.Adopt(file)) {}

  Suggestions Run(bool is_member) && {
    const binding::Expr* use = UseAtCursor();
    if (!is_member) {
      if (use != nullptr && use->op == binding::Op::kName) AddScopes(use->index);
      for (Symbol symbol{file_}; symbol.index < file_.outline->definitions.size(); ++symbol.index) {
        if (resolve::NestingOf(symbol) != resolve::Nesting::kMember) Add(symbol);
      }
    } else if (use != nullptr && use->op == binding::Op::kMember) {
      if (AddMembers(resolver_.Evaluate(*unit_, use->operand))) return std::move(found_);
    }
    AddWorkspace(is_member);
    AddWords(is_member);
    return std::move(found_);
  }

 private:
  const binding::Expr* UseAtCursor() const {
    if (unit_ == nullptr) return nullptr;
    const binding::Bindings& bindings = unit_->bindings();
    const binding::Expr* use = &bindings.exprs[bindings.UseAt(offset_).value_or(binding::kUnknown)];
    while ((use->op == binding::Op::kEither || use->op == binding::Op::kFirstKnown) &&
           !use->list.empty()) {
      use = &bindings.exprs[bindings.ListOf(*use).front()];
    }
    return use;
  }

  bool Fits(std::string_view name) const {
    // `__init__` and the like are seldom wanted, and some are the preludes' inventions.
    if (name.empty() || name == kPlaceholder || (typed_.empty() && name.starts_with("__")))
      return false;
    return IsWordByte(name.front()) && name.find_first_of(" =<>([*&+") == std::string_view::npos &&
           ToLower(name.substr(0, typed_.size())) == typed_;
  }

  void Add(Suggestion suggestion) {
    if (!Fits(suggestion.name) || !seen_.insert(suggestion.name).second) return;
    if (found_.items.size() < kMostSuggestions)
      return found_.items.push_back(std::move(suggestion));
    found_.is_partial = true;
  }

  void Add(const Symbol& symbol) {
    Add({std::string(symbol.name()), symbol.definition().kind, symbol});
  }

  void Add(std::string_view name, const resolve::Denotation& denotation, bool is_member) {
    const resolve::Unit* home =
        denotation.unit != nullptr ? denotation.unit : resolver_.Open(denotation.place.path);
    if (home == nullptr || (home->is_prelude() && name.starts_with("__"))) return;
    // A Kotlin property has accessors only for Java.
    const bool is_accessor = home->language() == Language::kKotlin &&
                             home->file().document->text().find(name) == std::string::npos;
    if (is_accessor && file_.document->language() == Language::kKotlin) return;
    if (const std::optional<Symbol> symbol = DefinitionAt(home->file(), denotation.place.offset))
      return Add({std::string(name), symbol->definition().kind, symbol});
    if (denotation.declaration != nullptr)
      Add({std::string(name), KindOf(*denotation.declaration, is_member)});
  }

  // False if the receiver's type is not known.
  bool AddMembers(const resolve::Values& receivers) {
    bool is_own = false;
    const auto fits = [this](std::string_view name) { return Fits(name); };
    for (const NamedMember& member : ListMembers(program_, resolver_, receivers, fits, stop_))
      Add(member.name, member.denotation, /*is_member=*/true);
    for (const resolve::Value& receiver : receivers)
      is_own |= receiver.Is(resolve::Value::Kind::kInstance) && !receiver.unit->is_prelude();
    found_.is_partial |= stop_.ShouldStop();
    return is_own || !found_.items.empty();
  }

  void AddScopes(binding::ScopeId innermost) {
    const binding::Bindings& bindings = unit_->bindings();
    for (binding::ScopeId id = innermost; id != binding::kNoScope;
         id = bindings.scopes[id].parent) {
      if (bindings.scopes[id].kind == Scope::Kind::kType) {
        if (unit_->dialect().implicit_receiver) AddMembers(resolver_.InstancesIn(*unit_, id));
        continue;
      }
      for (const Declaration& declaration : bindings.declarations) {
        const bool is_visible = declaration.from <= offset_ || id == binding::kFileScope;
        if (declaration.scope != id || !is_visible || !Fits(declaration.name)) continue;
        Add(declaration.name, {{unit_->path(), declaration.offset}, unit_, &declaration}, false);
      }
    }
  }

  void AddWorkspace(bool is_member) {
    found_.is_partial |= typed_.empty();
    if (typed_.empty()) return;
    // A search of its own, since fewer suggestions are better than late ones.
    Search hurried(search_.snapshot(), stop_, kPatience);
    const FuzzyMatches matches =
        FindDefinitionsFuzzily(hurried, typed_, "", kMostOfWorkspace, /*exported_only=*/false);
    // Those that start with it come first.
    found_.is_partial |=
        hurried.ran_out_of_time() || hurried.lacks_outlines() ||
        (matches.symbols.size() > kMostOfWorkspace && Fits(matches.symbols.back().name()));
    for (const Symbol& symbol : matches.symbols) {
      const resolve::Nesting nesting = resolve::NestingOf(symbol);
      if (nesting != resolve::Nesting::kLocal &&
          (nesting == resolve::Nesting::kMember) == is_member &&
          CanReferTo(file_.document->language(), symbol.document->language())) {
        Add(symbol);
      }
    }
  }

  void AddWords(bool is_member) {
    const std::string& text = file_.document->text();
    const syntax::Tokens tokens =
        Tokenize(syntax::UnitOf(file_.document->language()).lexical_rules, text);
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (Fits(tokens.Word(i)) && ReceiverBefore(text, tokens[i].begin).has_value() == is_member)
        Add({std::string(tokens.Word(i))});
    }
  }

  Search& search_;
  const Outlined& file_;
  const uint32_t offset_;
  const std::string typed_;
  const Cancellation stop_;
  ModuleFinder modules_;
  resolve::Program program_;
  resolve::Resolver resolver_;
  const resolve::Unit* const unit_;

  Suggestions found_;
  std::set<std::string> seen_;
};

}  // namespace

StatusOr<Suggestions> Suggest(Search& search, const Outlined& file, uint32_t offset,
                              bool members_only) {
  std::string text = file.document->text();
  ByteRange word{offset, offset};
  while (word.begin > 0 && IsWordByte(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && IsWordByte(text[word.end])) ++word.end;
  const ByteRange typed{word.begin, offset};
  const bool is_member = ReceiverBefore(text, word.begin).has_value();
  if (!IsCode(file.document->language()) || (members_only && !is_member) ||
      (!typed.empty() && IsDigit(text[typed.begin]))) {
    return Suggestions{.typed = typed};
  }

  text.insert(word.end,
              EndingFor(file.document->language(), std::string_view(text).substr(word.end)));
  text.replace(word.begin, word.size(), kPlaceholder);
  Outlined marked{std::make_shared<Document>(file.document->path(), std::move(text))};
  ASSIGN_OR_RETURN(const std::vector<uint32_t> in_code,
                   OccurrencesIn(search, *marked.document, kPlaceholder));
  if (std::ranges::count(in_code, word.begin) == 0) return Suggestions{.typed = typed};
  ASSIGN_OR_RETURN(marked.outline, search.snapshot().OutlineOf(*marked.document, search.stop()));
  Suggestions found =
      Suggester(search, marked, word.begin, typed.In(file.document->text())).Run(is_member);
  found.typed = typed;
  return found;
}

}  // namespace tandem
