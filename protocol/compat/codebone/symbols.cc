#include "protocol/base/strings.h"
#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

enum class Kind { kAll, kDefinition, kReference, kExport, kImport };
constexpr auto kKinds =
    std::to_array<std::string_view>({"all", "definition", "reference", "export", "import"});

Json MatchOf(Json native) {
  const bool is_reference = native["kind"] == "reference";
  const bool is_definition = native["kind"] == "definition";
  Json match = Json::object();
  for (const char* key :
       {"symbolId", "kind", "exported", "file", "line", "column", "context", "confidence"}) {
    if (native.contains(key)) match[key] = native[key];
  }
  match["symbolKind"] = native[is_definition ? "symbolKind" : "kind"];
  if (is_reference) {
    match["source"] = "ast";
  } else {
    match["signature"] = native[is_definition ? "signature" : "context"];
  }
  return match;
}

std::string RowOf(const Json& match) {
  return fmt::format("{} {}:{}  {}{}\n", ToUpper(match.at("kind")), Shown(match.at("file")),
                     Shown(match.at("line")), EscapeControls(StringMember(match, "context"), true),
                     match.at("confidence") == "low" ? "  (confidence low)" : "");
}

struct Symbols {
  static constexpr api::Spec kSpec{
      .name = "codebone_symbols",
      .summary = "Where a name is defined, imported, exported and used."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("query", query, "A plain or qualified name").Required().Positional();
      fields.Add("path", path, "The file or folder to search").Path();
      fields.AddChoice("kind", kind, {kKinds.begin(), kKinds.end()}, "What to find");
      fields.Add("exact", exact, "If false, the same as fuzzy");
      fields.Add("fuzzy", fuzzy, "Find definitions whose names hold the query's letters in order");
      fields.Add("limit", limit, "Most matches to return, up to 1000");
      fields.Add("offset", offset, "Matches to skip").AtLeast(0);
      fields.Add("includeImports", include_imports, "With kind all, list imports too");
      walk.Declare(fields);
    }

    Status Check() const {
      return Trim(query).empty() ? Error(ErrorCode::kInvalidInput, "query is empty; pass a name")
                                 : OkStatus();
    }

    std::string query;
    std::string path = ".";
    Kind kind = Kind::kAll;
    bool exact = true;
    bool fuzzy = false;
    int64_t limit = 100;
    int64_t offset = 0;
    bool include_imports = true;
    Walk walk;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    const bool wants_uses = params.kind == Kind::kReference || params.kind == Kind::kImport;
    const bool fuzzy = (params.fuzzy || !params.exact) && !wants_uses;
    const int64_t limit = ClampLimit(params.limit);
    ASSIGN_OR_RETURN(Payload payload,
                     Ask(backend, "symbols",
                         {{"query", params.query},
                          {"path", params.path},
                          {"kind", kKinds[static_cast<size_t>(params.kind)]},
                          {"fuzzy", fuzzy},
                          {"limit", limit},
                          {"offset", params.offset},
                          {"includeImports", params.include_imports && params.kind == Kind::kAll},
                          {"ignore", params.walk.Patterns()}}));
    if (wants_uses && (params.fuzzy || !params.exact)) {
      payload.notes.warnings.push_back(
          Coded("fuzzy finds only definitions, so this looked for the exact name; find that with "
                "kind definition first"));
    }
    Json& data = payload.data;
    data["limit"] = limit;
    auto& matches = data["matches"].get_ref<Json::array_t&>();
    for (Json& match : matches) match = MatchOf(std::move(match));
    if (!fuzzy) {
      std::stable_sort(matches.begin(), matches.end(), [](const Json& a, const Json& b) {
        return a.at("file") != b.at("file") ? a.at("file") < b.at("file")
                                            : a.at("line") < b.at("line");
      });
    }
    for (const Json& match : matches) payload.text += RowOf(match);
    if (matches.empty())
      payload.text = fmt::format("No matches for {}.", Abbreviate(Shown(data["query"]), 100));
    if (const Json& near = Member(data, "nearNames"); !near.empty()) {
      payload.text += " Near names: " + Join(near.get<std::vector<std::string>>(), ", ");
    }
    return payload;
  }
};

}  // namespace

Translation SymbolsTool() { return Translate<Enveloped<Symbols>>(); }

}  // namespace tandem::compat::codebone
