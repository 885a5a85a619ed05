#include "index/imports/module_finder.h"

#include <algorithm>
#include <map>
#include <set>

#include "index/imports/resolver.h"

namespace tandem {
namespace {

using imports::Request;
using imports::Resolver;

// A search through re-exports gives up after this many modules.
constexpr size_t kMostModulesFollowed = 2000;

// What a file offers to those that import it.
struct Offer {
  const Outlined* file = nullptr;
  std::set<std::string_view> defined;
  std::multimap<std::string_view, const Import*> passed_on;
  // `export *` and its like.
  std::vector<const Import*> wholesale;
};

bool HasReexports(Language language) {
  return language == Language::kPython || language == Language::kRust ||
         language == Language::kTypeScript || language == Language::kTsx ||
         language == Language::kJavaScript;
}

Offer OfferOf(const Outlined& file) {
  Offer offer = {.file = &file};
  const std::string& text = file.document->text();
  for (const Definition& definition : file.outline->definitions) {
    if (definition.parent == Definition::kNoParent && definition.kind != SymbolKind::kImpl) {
      offer.defined.insert(definition.name.In(text));
    }
  }
  for (const Import& import : file.outline->imports) {
    const std::string_view called = (import.alias.empty() ? import.name : import.alias).In(text);
    if (called == "*" ||
        (called.empty() && import.reexported && file.document->language() != Language::kRust)) {
      offer.wholesale.push_back(&import);
    } else if (!called.empty()) {
      offer.passed_on.emplace(called, &import);
    }
  }
  return offer;
}

}  // namespace

struct ModuleFinder::State {
  explicit State(Search& search) : files(search) {
    const auto add = [&](const std::shared_ptr<Resolver>& resolver,
                         const std::vector<Language>& languages) {
      for (const Language language : languages) resolvers[language] = resolver;
    };
    add(imports::MakeIncludeResolver(files), {Language::kC, Language::kCpp});
    add(imports::MakeGoResolver(files), {Language::kGo});
    add(imports::MakePythonResolver(files), {Language::kPython});
    add(imports::MakeRustResolver(files), {Language::kRust});
    add(imports::MakeNamespaceResolver(files, Language::kJava),
        {Language::kJava, Language::kKotlin});
    for (const Language language : {Language::kCSharp, Language::kPhp}) {
      add(imports::MakeNamespaceResolver(files, language), {language});
    }
    for (const Language language :
         {Language::kRuby, Language::kLua, Language::kBash, Language::kSwift}) {
      add(imports::MakeLoadPathResolver(files, language), {language});
    }
    add(imports::MakeScriptResolver(files),
        {Language::kTypeScript, Language::kTsx, Language::kJavaScript});
  }

  Resolver* ResolverOf(Language language) const {
    const auto found = resolvers.find(language);
    return found == resolvers.end() ? nullptr : found->second.get();
  }

  const Module& Find(const std::string& from, Language language, std::string_view specifier) {
    Resolver* resolver = ResolverOf(language);
    if (resolver == nullptr || specifier.empty()) return unknown;
    return modules.Get(
        fmt::format("{}\n{}\n{}", static_cast<int>(language), resolver->ContextOf(from), specifier),
        [&] { return resolver->Find(from, specifier); });
  }

  // The module, and the name that is still to be found in it.
  std::pair<const Module*, std::string> Reach(const Outlined& file, Request request) {
    const Document& from = *file.document;
    const std::string submodule = request.name.empty() || request.name == "*"
                                      ? ""
                                      : ResolverOf(from.language())->Submodule(request);
    const Module& inner = Find(from.path(), from.language(), submodule);
    if (inner.found()) return {&inner, ""};
    const Module& outer = Find(from.path(), from.language(), request.specifier);
    return {&outer, request.name == "*" ? "" : std::move(request.name)};
  }

  Request RequestOf(const Outlined& file, const Import& import) const {
    Resolver* resolver = ResolverOf(file.document->language());
    return resolver == nullptr ? Request() : resolver->RequestOf(file, import);
  }

  const Offer& OfferAt(const std::string& path) {
    return offers.Get(path, [&] {
      const Outlined* file = files.Open(path);
      if (file == nullptr || !HasReexports(file->document->language())) return Offer();
      return OfferOf(*file);
    });
  }

  // The files that `name`, as `path` offers it, comes from in the end.
  std::vector<std::string> OriginsOf(const std::string& path, const std::string& name) {
    std::vector<std::string> origins;
    std::set<std::pair<std::string, std::string>> seen;
    std::vector<std::pair<std::string, std::string>> pending = {{path, name}};
    while (!pending.empty() && seen.size() < kMostModulesFollowed && !files.search().OutOfTime()) {
      const auto [at, wanted] = std::move(pending.back());
      pending.pop_back();
      if (!seen.emplace(at, wanted).second) continue;
      const Offer& offer = OfferAt(at);
      if (offer.defined.contains(wanted)) {
        origins.push_back(at);
        continue;
      }
      const auto [first, last] = offer.passed_on.equal_range(wanted);
      for (auto passed = first; passed != last; ++passed) {
        const Request request = RequestOf(*offer.file, *passed->second);
        if (request.specifier.empty()) pending.emplace_back(at, request.name);
        const auto [module, rest] = Reach(*offer.file, request);
        for (const std::string& file : module->files) {
          if (rest.empty() || rest == "default") {
            origins.push_back(file);
          } else {
            pending.emplace_back(file, rest);
          }
        }
      }
      if (first != last) continue;
      for (const Import* import : offer.wholesale) {
        const Module* module = Reach(*offer.file, RequestOf(*offer.file, *import)).first;
        for (const std::string& file : module->files) pending.emplace_back(file, wanted);
      }
    }
    return origins;
  }

  ProjectFiles files;
  std::map<Language, std::shared_ptr<Resolver>> resolvers;
  const Module unknown;
  Memo<Module> modules;
  Memo<Offer> offers;
  Memo<std::vector<std::string>> origins_of_names;
};

ModuleFinder::ModuleFinder(Search& search) : state_(std::make_unique<State>(search)) {}

ModuleFinder::~ModuleFinder() = default;

const Module& ModuleFinder::Find(const std::string& from, Language language,
                                 std::string_view specifier) {
  return state_->Find(from, language, specifier);
}

const Module& ModuleFinder::ModuleOf(const Outlined& file, const Import& import) {
  return *state_->Reach(file, state_->RequestOf(file, import)).first;
}

std::vector<std::string> ModuleFinder::FilesOf(const Outlined& file, const Import& import) {
  const auto reached = state_->Reach(file, state_->RequestOf(file, import));
  const std::string& name = reached.second;
  std::vector<std::string> files = reached.first->files;
  if (name.empty() || !HasReexports(file.document->language())) return files;
  for (const std::string& path : reached.first->files) {
    for (const std::string& origin : state_->origins_of_names.Get(
             fmt::format("{}\n{}", path, name), [&] { return state_->OriginsOf(path, name); })) {
      if (std::ranges::find(files, origin) == files.end()) files.push_back(origin);
    }
  }
  return files;
}

ModuleFinder::Clues ModuleFinder::CluesTo(const Outlined& file) {
  Resolver* resolver = state_->ResolverOf(file.document->language());
  return resolver == nullptr ? Clues() : resolver->CluesTo(file);
}

}  // namespace tandem
