#pragma once

#include "protocol/api/operation.h"
#include "protocol/api/symbols.h"

namespace tandem::api {

struct Impact {
  static constexpr Spec kSpec{
      .name = "impact",
      .summary =
          "What a change would affect: callers, importers, overrides and tests, with a command "
          "that runs those tests. Name one symbol or a path, or pass changed for the git diff.",
      .data =
          "`symbols[]` (what it is about; `removed` if a change deletes it), "
          "`references[{path, line, column, symbolName, enclosing, depth, confidence, context}], "
          "importedBy[{path, line}], related[{path, line, symbol, relationship, confidence}], "
          "likelyTests[{path, reason, confidence}], testCommand, totals`; with `includeImports`, "
          "`imports[{path, specifier, resolvedPath}]`"};

  static constexpr int64_t kDeepest = 10;

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;

    TargetParams target;
    std::string path;
    bool changed = false;
    std::string base;
    int64_t depth = 2;
    int64_t limit = 200;
    std::string lines;
    bool include_imports = false;
  };

  struct Subject {
    SymbolInfo symbol;
    bool removed = false;
  };

  struct Reference {
    std::string path;
    Position position;
    // What is used there.
    std::string symbol;
    std::string enclosing;
    std::string via;
    std::string context;
    int depth = 1;
    bool certain = false;
    bool of_removed = false;
  };

  struct Importer {
    std::string path;
    uint32_t line = 0;  // From 0.
  };

  struct Imported {
    // The file that imports it.
    std::string path;
    std::string specifier;
    // Empty unless it is in the workspace.
    std::string resolved_path;
  };

  struct Relative {
    std::string path;
    uint32_t line = 0;  // From 0.
    std::string symbol;
    std::string_view relationship;
    // The subject that it is related to.
    std::string subject;
    bool certain = false;
  };

  struct Test {
    std::string path;
    std::string reason;
    // A chain of proven references leads from it to a subject, or it has changed itself.
    bool certain = false;
  };

  // Best first.
  template <class Item>
  struct List {
    std::vector<Item> items;
    size_t total = 0;
  };

  struct Result {
    std::string ToText() const;
    void ToJson(Json& data) const;
    // Source lines go first, and then the end of each list.
    size_t size() const;
    void Cut(size_t keep);
    std::string Omitted() const;

    // Set unless it is about one symbol: "src/a.py", "3 changed files".
    std::string about;
    List<Subject> subjects;
    List<Reference> references;
    List<Importer> importers;
    List<Imported> imports;
    List<Relative> relatives;
    List<Test> tests;
    std::string test_command;
    bool contexts_dropped = false;
  };
};

}  // namespace tandem::api
