#include "protocol/api/context.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "protocol/api/tokens.h"
#include "protocol/base/shell_word.h"
#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

using Item = ContextPack::Item;
using Fact = ContextPack::Fact;
using Mode = ContextPack::Mode;
using Result = ContextPack::Result;
using Section = ContextPack::Section;

constexpr size_t kMostGoalBytes = 64 << 10;
constexpr size_t kMostGoalBytesEchoed = 200;
constexpr size_t kMostDocBytes = 200;
constexpr size_t kMostSymbols = 100;
constexpr size_t kMostNextReads = 5;

constexpr auto kModes = std::to_array<std::string_view>(
    {"full", "overview", "edit_prep", "composition", "architecture", "test_impact"});
constexpr auto kTypes = std::to_array<std::string_view>({"symbol_body", "excerpt", "skeleton"});

struct Heading {
  std::string_view key;
  std::string_view title;
};

constexpr auto kSections = std::to_array<Heading>({
    {"entrypoints", "Entry points"},
    {"layers", "Layer"},
    {"targets", "Likely to change"},
    {"uses", "Used at"},
    {"importers", "Imported by"},
    {"folderEdges", "Folders, and those that they import from"},
    {"serviceEdges", "Files, and those that they import"},
    {"types", "Key types"},
    {"lifecycle", "Start-up and shutdown"},
    {"routes", "Routes"},
    {"rpc", "RPC methods"},
    {"dependencies", "Shared objects"},
    {"tables", "Tables"},
    {"integrations", "Outside modules"},
    {"jobs", "Background work"},
    {"untested", "No test found for"},
    {"changed", "Changed"},
});
static_assert(kSections.size() == static_cast<size_t>(Section::kChanged) + 1);

template <class Table, class Enum>
auto At(const Table& table, Enum value) {
  return table[static_cast<size_t>(value)];
}

std::string SummaryOf(const Result& result) {
  std::string text = result.headline;
  std::string heading;
  for (const Fact& fact : result.facts) {
    const bool is_layer = fact.section == Section::kLayers;
    const std::string title =
        fmt::format("{}{}", At(kSections, fact.section).title, is_layer ? ' ' + fact.name : "");
    if (title != heading) text += fmt::format("\n{}:", heading = title);
    text += "\n " + EscapeControls(
                        fmt::format("{}{}{}{}", ShownPath(fact.path),
                                    fact.line > 0 ? fmt::format(":{}", fact.line) : "",
                                    is_layer || fact.name.empty() ? "" : ' ' + fact.name,
                                    fact.details.empty() ? "" : ": " + Join(fact.details, ", ")));
  }
  return text;
}

std::string LabelOf(const Item& item) {
  if (item.type == Item::Type::kSkeleton) return "outline";
  return fmt::format("{}-{}{}", item.first_line, item.last_line,
                     item.symbol ? ' ' + item.symbol->QualifiedName() : "");
}

// What was shown only in part, then what the budget took, then what lies beyond.
std::vector<ContextPack::NextRead> NextReadsOf(const Result& result) {
  std::vector<ContextPack::NextRead> reads;
  for (const std::vector<Item>* items : {&result.items, &result.cut_items}) {
    for (const Item& item : *items) {
      if (items == &result.items && !item.partial) continue;
      if (item.type == Item::Type::kSkeleton) {
        reads.push_back({"skeleton", item.path});
      } else {
        reads.push_back({"read", item.path, item.symbol ? item.symbol->symbol_id : "",
                         fmt::format("{}:{}", item.first_line, item.last_line)});
      }
    }
  }
  reads.insert(reads.end(), result.further_reads.begin(), result.further_reads.end());
  reads.resize(std::min({reads.size(), kMostNextReads, result.most_listed}));
  return reads;
}

std::vector<ContextPack::Omission> OmissionsOf(const Result& result) {
  std::vector<ContextPack::Omission> omissions;
  omissions.reserve(result.cut_items.size());
  for (const Item& item : result.cut_items) {
    omissions.push_back({item.path, LabelOf(item) + ": over the budget"});
  }
  for (const std::string& path : result.lower_files) omissions.push_back({path, "ranked lower"});
  omissions.resize(std::min(omissions.size(), result.most_listed));
  return omissions;
}

Json JsonOf(const Item& item) {
  Json object = {{"type", At(kTypes, item.type)},
                 {"path", item.path},
                 {"score", std::round(item.score * 1000) / 1000},
                 {"reason", item.reason.empty() ? item.file_reason : item.reason},
                 {"language", item.language}};
  if (item.symbol) {
    object["name"] = item.symbol->QualifiedName();
    object["kind"] = NameOf(item.symbol->kind);
    object["symbolId"] = item.symbol->symbol_id;
  }
  if (item.first_line > 0) {
    object["startLine"] = item.first_line;
    object["endLine"] = item.last_line;
  }
  if (item.unsaved) object["unsaved"] = true;
  object["content"] = item.content;
  return object;
}

Json JsonOf(const ContextPack::Details& details, size_t most_files) {
  Json files = Json::array();
  for (const auto& [path, imports, imported_by, exports] : details.files) {
    if (files.size() == most_files) break;
    files.push_back(
        {{"path", path}, {"imports", imports}, {"importedBy", imported_by}, {"exports", exports}});
  }
  return {{"matched", details.matched},
          {"skippedFiles", details.skipped_files},
          {"unparsedFiles", details.unparsed_files},
          {"files", std::move(files)}};
}

Json ArchitectureOf(const Result& result) {
  Json sections = Json::object();
  for (const Fact& fact : result.facts) {
    Json& section = sections[std::string(At(kSections, fact.section).key)];
    if (fact.section == Section::kLayers) {
      section[fact.name].push_back(fact.path);
      continue;
    }
    Json& object = section.emplace_back(Json{{"path", fact.path}});
    if (fact.line > 0) object["line"] = fact.line;
    if (!fact.name.empty()) object["name"] = fact.name;
    if (!fact.details.empty()) object["details"] = fact.details;
  }
  return sections;
}

}  // namespace

void ContextPack::Params::Declare(Fields& fields) {
  fields.Add("goal", goal, "The task or question, in words and any names that you know")
      .Required()
      .Positional();
  fields.Add("path", path, "Look only in this folder or file").Path();
  fields.AddChoice("mode", mode, {kModes.begin(), kModes.end()},
                   "full: code. edit_prep adds its uses. overview: files by layer. architecture: "
                   "imports, types, routes. composition: start-up. test_impact: tests");
  fields.Add("includeTests", include_tests, "Show related tests");
  fields.Add("changedOnly", changed_only, "Only files that are changed in git or unsaved");
  fields.Add("goals", goals, "Further goals").Unlisted();
  fields.Add("symbols", symbols, "Definitions to show first").Unlisted();
  fields.Add("productionOnly", production_only, "No tests, mocks or examples").Unlisted();
  fields.Add("testsOnly", tests_only, "Only tests").Unlisted();
  fields.Add("includeMocks", include_mocks, "Look in folders of mocks and fixtures").Unlisted();
  fields.Add("includeConfig", include_config, "Look in folders of settings").Unlisted();
  fields.Add("includeMigrations", include_migrations, "Look in folders of migrations").Unlisted();
  fields.Add("ignore", ignore, "Patterns of files to leave out, as in .gitignore").Unlisted();
  fields.Add("details", details, "In JSON, add docs to the items, and `details` of the ranking")
      .Unlisted();
}

std::string ContextPack::Params::WholeGoal() const {
  return std::string(Trim(goals.empty() ? goal : goal + '\n' + Join(goals, "\n")));
}

Status ContextPack::Params::Check() const {
  const std::string whole = WholeGoal();
  if (whole.size() > kMostGoalBytes || symbols.size() > kMostSymbols) {
    return Error(ErrorCode::kLimitExceeded, "a goal may have {} KiB, and symbols {} names",
                 kMostGoalBytes >> 10, kMostSymbols);
  }
  if (symbols.empty() && std::ranges::none_of(whole, IsWordByte)) {
    return Error(ErrorCode::kInvalidInput,
                 "goal has no words; say what you are after, as in \"retry failed uploads\"");
  }
  if (tests_only && (production_only || !include_tests)) {
    return Error(ErrorCode::kInvalidInput,
                 "testsOnly leaves nothing with productionOnly or without includeTests");
  }
  return OkStatus();
}

std::string Result::ToText() const {
  std::string text = SummaryOf(*this);
  if (!text.empty()) text += '\n';
  const auto start_block = [&] { text += text.empty() ? "" : "\n"; };
  if (!test_relations.empty() && mode != Mode::kFull) text += "Tests:\n";
  std::string tests;
  for (const TestRelation& relation : test_relations) {
    tests += relation.test == relation.source
                 ? fmt::format(" {} holds its own\n", ShownPath(relation.test))
                 : fmt::format(" {} for {} ({})\n", ShownPath(relation.test),
                               ShownPath(relation.source), EscapeControls(relation.reason));
  }
  if (mode != Mode::kFull) text += std::exchange(tests, "");

  for (const Item& item : items) {
    if (&item == items.data() || (&item - 1)->path != item.path) {
      start_block();
      text += fmt::format("== {}{}: {}\n", ShownPath(item.path), item.unsaved ? " (unsaved)" : "",
                          EscapeControls(item.file_reason));
    }
    text +=
        fmt::format("-- {}{}\n{}\n", EscapeControls(LabelOf(item)),
                    item.reason.empty() ? "" : ": " + EscapeControls(item.reason), item.content);
  }

  std::string tail = tests.empty() ? "" : "Tests:\n" + tests;
  std::vector<std::string> parts;
  for (const NextRead& read : NextReadsOf(*this)) {
    // Only the path could give an id a character that needs quotes.
    const bool is_plain = ShellWord(read.path) == read.path;
    parts.push_back(
        EscapeControls(read.lines.empty() && !read.symbol_id.empty()
                           ? fmt::format("{} symbolId={}", read.command,
                                         is_plain ? read.symbol_id : ShellWord(read.symbol_id))
                           : fmt::format("{} {}{}", read.command, PathArgument(read.path),
                                         read.lines.empty() ? "" : " lines=" + read.lines)));
  }
  if (!parts.empty()) tail += fmt::format("Next: {}\n", Join(parts, "; "));
  parts.clear();
  for (size_t i = 0; i < std::min(lower_files.size(), most_listed); ++i) {
    parts.push_back(ShownPath(lower_files[i]));
  }
  const size_t more = unlisted_files + lower_files.size() - parts.size();
  if (more > 0) parts.push_back(Count(more, "more file"));
  if (!parts.empty()) tail += fmt::format("Ranked lower: {}\n", Join(parts, ", "));
  if (!tail.empty()) start_block();
  return text + tail;
}

void Result::ToJson(Json& data) const {
  Json shown = Json::array();
  if (mode != Mode::kFull) {
    shown.push_back({{"type", fmt::format("{}_summary", At(kModes, mode))},
                     {"path", scope.empty() ? "." : scope},
                     {"score", 1},
                     {"reason", "summary for the goal"},
                     {"content", SummaryOf(*this)}});
  }
  for (const Item& item : items) {
    Json& object = shown.emplace_back(JsonOf(item));
    if (!details || !item.symbol) continue;
    object["signature"] = item.symbol->signature;
    object["doc"] = Abbreviate(item.symbol->doc, kMostDocBytes);
  }
  int64_t used = 0;
  for (const Json& item : shown) used += EstimateTokens(item["content"].get<std::string>());

  data = {{"goal", Abbreviate(goal, kMostGoalBytesEchoed)},
          {"mode", At(kModes, mode)},
          {"terms", terms},
          {"usedTokens", used},
          {"items", std::move(shown)},
          {"omitted", Json::array()},
          {"nextReads", Json::array()},
          {"testRelations", Json::array()}};
  for (const auto& [path, reason] : OmissionsOf(*this)) {
    data["omitted"].push_back({{"path", path}, {"reason", reason}});
  }
  for (const NextRead& read : NextReadsOf(*this)) {
    Json& object = data["nextReads"].emplace_back(Json{{"command", read.command}});
    object["path"] = read.path;
    if (!read.symbol_id.empty()) object["symbolId"] = read.symbol_id;
    if (!read.lines.empty()) object["lines"] = read.lines;
  }
  for (const TestRelation& relation : test_relations) {
    data["testRelations"].push_back(
        {{"test", relation.test}, {"source", relation.source}, {"reason", relation.reason}});
  }
  if (mode != Mode::kFull) data["architecture"] = ArchitectureOf(*this);
  if (mode == Mode::kFull && !headline.empty()) data["message"] = headline;
  if (details) data["details"] = JsonOf(*details, most_listed);
}

void Result::Cut(size_t keep) {
  if (keep >= size()) return;
  std::vector<double*> worths;
  worths.reserve(items.size());
  for (Item& item : items) worths.push_back(&item.worth);
  for (Fact& fact : facts) worths.push_back(&fact.worth);
  for (TestRelation& relation : test_relations) worths.push_back(&relation.worth);
  std::ranges::stable_sort(worths, [](double* a, double* b) { return *a > *b; });
  // From here on those that go are negative, and still in order.
  for (size_t i = keep; i < worths.size(); ++i) *worths[i] = -1.0 - i;
  const auto goes = [](const auto& entry) { return entry.worth < 0; };
  for (Item& item : items) {
    if (!goes(item)) continue;
    item.content.clear();
    cut_items.push_back(item);
  }
  std::ranges::sort(cut_items, std::greater(), &Item::worth);
  std::erase_if(items, goes);
  cut_lines += std::erase_if(facts, goes) + std::erase_if(test_relations, goes);
  most_listed = std::min(most_listed, keep > 1 ? (keep + 1) / 2 : 0);
  if (keep <= 1) terms.clear();
}

std::string Result::Omitted() const {
  std::vector<std::string> parts;
  if (!cut_items.empty()) parts.push_back(Count(cut_items.size(), "item"));
  if (cut_lines > 0) parts.push_back(Count(cut_lines, "listed line"));
  const size_t partial = std::ranges::count(items, true, &Item::partial);
  if (partial > 0) parts.push_back("parts of " + Count(partial, "long definition"));
  return parts.empty() ? "" : Join(parts, " and ") + " left out; read them, or raise budget";
}

}  // namespace tandem::api
