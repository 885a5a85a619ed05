#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/page.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

constexpr std::string_view Confidence(bool certain) { return certain ? "high" : "low"; }

struct Symbols {
  static constexpr Spec kSpec{
      .name = "symbols",
      .summary =
          "Find where a name is defined, imported and used. Pass query, or name one symbol. "
          "A reference is high if resolved to it by scopes, imports and types, low if only "
          "possible.",
      .data =
          "`total, hasMore, matches[{kind, file, line, column, context, confidence}], "
          "nearNames[]`. "
          "A definition adds `symbolKind` and the fields of a `skeleton` symbol; a reference adds "
          "`source, enclosing`, `target` if the name has several definitions, and `via` if it "
          "names a member that the symbol overrides or is overridden by; an import adds `module, "
          "symbolId, exported`"};

  enum class Kind { kAll, kDefinition, kReference, kImport, kExport };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    std::string query;
    TargetParams target;
    std::string path;
    Kind kind = Kind::kAll;
    bool fuzzy = false;
    int64_t limit = 100;
    int64_t offset = 0;
    bool include_imports = true;
    std::vector<std::string> ignore;
    // Not an argument: an editor asks about a position, and shows every candidate.
    bool any_candidate = false;
  };

  struct Match {
    // kDefinition, kReference or kImport.
    Kind kind = Kind::kReference;
    std::string file;
    Range range;
    std::string context;
    // Proven, rather than matched by name.
    bool certain = false;
    std::optional<SymbolInfo> symbol;
    std::string enclosing;
    // Which of several definitions a proven use refers to.
    std::string target;
    // The overridden or overriding member that it names instead.
    std::string via;
    // For an import.
    std::string module;
    std::string import_id;
    bool reexported = false;
    // A language server found it, or confirmed it.
    bool by_server = false;
  };

  struct Result : Page<Match> {
    std::string ToText() const;
    void ToJson(Json& data) const;

    std::string query;
    std::vector<std::string> near_names;
    // On all pages.
    size_t proven_uses = 0;
    size_t possible_uses = 0;
  };
};

struct Hover {
  static constexpr Spec kSpec{
      .name = "hover",
      .summary =
          "The type, signature and doc comment of a symbol, or of each symbol that it may be.",
      .data =
          "`name, confidence, source, symbols[]`, each with `file` and the fields of a `skeleton` "
          "symbol. From a language server, also `contents` and `definitions[{file, line, column}]`",
      .listed = false};

  enum class Wants { kBoth, kText, kPlace };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    TargetParams target;
    std::string path;
    // Not an argument: what an editor wants of a language server. Ours is then left out if that
    // answers.
    Wants wants = Wants::kBoth;
  };

  struct Place {
    // Absolute if it is outside the root.
    std::string file;
    Range range;
  };

  struct Result : Page<SymbolInfo> {
    std::string ToText() const;
    void ToJson(Json& data) const;
    std::string Omitted() const;

    std::string name;
    // Where the name stands, if a position was given.
    std::optional<Range> origin;
    bool certain = false;
    // A language server's answers, of which the first is Markdown.
    std::string server_text;
    std::vector<Place> server_places;
  };
};

}  // namespace tandem::api
