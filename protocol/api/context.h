#pragma once

#include <optional>

#include "protocol/api/operation.h"
#include "protocol/api/symbol_info.h"

namespace tandem::api {

struct ContextPack {
  static constexpr Spec kSpec{
      .name = "context",
      .summary =
          "Start a task here: the code that bears on a goal, best first, with outlines around it "
          "and its tests.",
      .data =
          "`goal, mode, terms[], usedTokens, items[{type, path, score, reason, content}], "
          "omitted[{path, reason}], nextReads[{command, path, symbolId, lines}], "
          "testRelations[{test, source, reason}]`. An item adds `language, name, kind, symbolId, "
          "startLine, endLine, unsaved` where they apply. Modes other than `full` add "
          "`architecture`: their summary's lists, of `{path, line, name, details[]}`",
      .budget = 8000,
      .budget_bounds_json = true,
      .budget_bounds_command_line = true};

  enum class Mode { kFull, kOverview, kEditPrep, kComposition, kArchitecture, kTestImpact };

  struct Params {
    void Declare(Fields& fields);
    Status Check() const;
    // `goal` and `goals` as one.
    std::string WholeGoal() const;

    std::string goal;
    std::string path;
    Mode mode = Mode::kFull;
    bool include_tests = true;
    bool changed_only = false;
    std::vector<std::string> goals;
    std::vector<std::string> symbols;
    bool production_only = false;
    bool tests_only = false;
    bool include_mocks = true;
    bool include_config = true;
    bool include_migrations = true;
    std::vector<std::string> ignore;
    bool details = false;
  };

  // A budget takes whole items, facts and relations, those of least `worth` first.
  struct Item {
    // An excerpt is some lines of a definition that is too long, or lines outside any.
    enum class Type { kBody, kExcerpt, kSkeleton };

    Type type = Type::kBody;
    std::string path;
    std::string language;
    bool unsaved = false;
    // Its file's.
    double score = 0;
    std::string file_reason;
    std::string reason;
    std::string content;
    std::optional<SymbolInfo> symbol;
    // From 1; for an excerpt, of all that it is taken from. A skeleton has none.
    uint32_t first_line = 0;
    uint32_t last_line = 0;
    // Lines of it were left out.
    bool partial = false;
    double worth = 0;
  };

  // The parts of a summary, in order.
  enum class Section {
    kEntryPoints,
    kLayers,
    kTargets,
    kUses,
    kImporters,
    kFolderEdges,
    kServiceEdges,
    kTypes,
    kLifecycle,
    kRoutes,
    kRpc,
    kDependencies,
    kTables,
    kIntegrations,
    kJobs,
    kUntested,
    kChanged,
  };

  struct Fact {
    Section section = Section::kEntryPoints;
    std::string path;
    // From 1; 0 for the whole file.
    uint32_t line = 0;
    std::string name;
    std::vector<std::string> details;
    double worth = 0;
  };

  struct TestRelation {
    std::string test;
    std::string source;
    std::string reason;
    double worth = 0;
  };

  struct Omission {
    std::string path;
    std::string reason;
  };

  struct NextRead {
    std::string command;
    std::string path;
    std::string symbol_id;
    std::string lines;
  };

  struct RankedFile {
    std::string path;
    size_t imports = 0;
    size_t imported_by = 0;
    std::vector<std::string> exports;
  };

  // How the answer came about.
  struct Details {
    // Whether any file holds a term of the goal.
    bool matched = false;
    size_t skipped_files = 0;
    size_t unparsed_files = 0;
    // The best few, in modes other than full.
    std::vector<RankedFile> files;
  };

  struct Result {
    // Its JSON is much longer than its text.
    static constexpr bool kMeasuredAsSent = true;

    std::string ToText() const;
    void ToJson(Json& data) const;
    size_t size() const { return items.size() + facts.size() + test_relations.size(); }
    void Cut(size_t keep);
    std::string Omitted() const;

    std::string goal;
    Mode mode = Mode::kFull;
    std::string scope;
    std::vector<std::string> terms;
    // The first line of the summary, or why there are no items.
    std::string headline;
    std::vector<Fact> facts;
    // A file's are together.
    std::vector<Item> items;
    std::vector<TestRelation> test_relations;
    // Files that were ranked but not packed, best first; and how many more match.
    std::vector<std::string> lower_files;
    size_t unlisted_files = 0;
    std::vector<NextRead> further_reads;
    std::optional<Details> details;

    // Without their content, the worthiest first.
    std::vector<Item> cut_items;
    size_t cut_lines = 0;
    // Of each list of what is not shown.
    size_t most_listed = 10;
  };
};

}  // namespace tandem::api
