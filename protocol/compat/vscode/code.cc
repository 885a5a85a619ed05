// Diagnostics and symbols.
#include <map>
#include <set>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "protocol/compat/vscode/tools.h"
#include "protocol/markdown.h"

namespace tandem::compat::vscode {
namespace {

// "enum_member" becomes "EnumMember".
std::string PascalCase(std::string_view name) {
  std::string result;
  for (const std::string_view word : Split(name, '_')) {
    if (!word.empty()) (result += static_cast<char>(std::toupper(word.front()))) += word.substr(1);
  }
  return result;
}

// The nearest of LSP's.
std::string KindName(const std::string& kind) {
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {
      {"union", "Struct"},       {"trait", "Interface"}, {"impl", "Object"},
      {"type", "TypeParameter"}, {"macro", "Constant"},  {"section", "String"}};
  for (const auto& [ours, theirs] : kOthers) {
    if (kind == ours) return std::string(theirs);
  }
  return PascalCase(kind);
}

struct Diagnostics {
  static constexpr api::Spec kSpec{
      .name = "get_diagnostics_code",
      .summary =
          "Errors and warnings in the current text, from language servers or else the syntax. "
          "Lines and columns count from 1."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "A file or folder; the whole workspace by default").Path();
      fields.Add("severities", severities,
                 "0 Error, 1 Warning, 2 Information, 3 Hint; by default 0 and 1");
      fields.AddChoice("format", format, {"text", "json"}, "Form of the reply");
      fields.Add("includeSource", include_source, "Say what reported each");
    }

    std::string path;
    std::vector<std::string> severities;
    api::Format format = api::Format::kText;
    bool include_source = true;
  };

  // Finding nothing means less where no language server has had its say.
  static void NoteGaps(Json& envelope) {
    std::map<std::string, size_t> gaps;
    for (const Json& file : envelope["data"]["checked"]) {
      if (file["status"] == "syntax-only") {
        ++gaps["checked for syntax only"];
      } else if (file["status"] != "final") {
        ++gaps[fmt::format("{}: {}", StringMember(file, "status"),
                           EscapeControls(StringMember(file, "reason")))];
      }
    }
    for (const auto& [gap, count] : gaps)
      envelope["warnings"].push_back(Count(count, "file") + ' ' + gap);
  }

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    const Json severities =
        params.severities.empty() ? Json::array({0, 1}) : Json(params.severities);
    ASSIGN_OR_RETURN(Json checked, backend.Call("diagnostics", {{"path", params.path},
                                                                {"severities", severities}}));
    Json issues = Json::array();
    for (const Json& found : checked["data"]["diagnostics"]) {
      Json& issue =
          issues.emplace_back(Json{{"file", found["file"]},
                                   {"line", found["line"]},
                                   {"column", NumberIn(found, "column") + 1},
                                   {"severity", PascalCase(StringMember(found, "severity"))},
                                   {"message", found["message"]}});
      if (params.include_source && !StringMember(found, "source").empty())
        issue["source"] = found["source"];
    }
    if (params.format == api::Format::kJson)
      return api::Reply{.text = issues.dump(2, ' ', false, Json::error_handler_t::replace)};

    std::string text =
        issues.empty() ? "No issues found." : fmt::format("Found {} issue(s):\n\n", issues.size());
    for (const Json& issue : issues) {
      text += fmt::format("{}: {}:{}:{}\n  {}\n", StringMember(issue, "severity"),
                          EscapeControls(StringMember(issue, "file")), NumberIn(issue, "line"),
                          NumberIn(issue, "column"),
                          EscapeControls(StringMember(issue, "message"), /*keep_layout=*/true));
      if (issue.contains("source"))
        text += fmt::format("  Source: {}\n", EscapeControls(StringMember(issue, "source")));
      text += '\n';
    }
    NoteGaps(checked);
    return WithNotes(backend, std::move(text), checked);
  }
};

struct Search {
  static constexpr api::Spec kSpec{
      .name = "search_symbols_code",
      .summary =
          "Find definitions whose names hold the query's letters in order. Lines count from 1."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("query", query, "A name, or some of it").Required();
      fields.Add("maxResults", max_results, "Most symbols to return").AtLeast(1);
    }
    Status Check() const {
      return Trim(query).empty() ? Error(ErrorCode::kInvalidInput, "query is empty") : OkStatus();
    }

    std::string query;
    int64_t max_results = 10;
  };

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(Json found, backend.Call("symbols", {{"query", params.query},
                                                          {"kind", "definition"},
                                                          {"fuzzy", true},
                                                          {"limit", params.max_results}}));
    const Json data = found["data"];
    const std::string query = EscapeControls(params.query);
    if (data["matches"].empty())
      return WithNotes(backend, fmt::format(R"(No symbols found matching query "{}".)", query),
                       found);
    const bool has_more = data["hasMore"] == true;
    // The last says how to go on with the native tool.
    if (has_more) found["warnings"].erase(found["warnings"].size() - 1);
    std::string text =
        fmt::format("Found {} symbols matching query \"{}\"{}:\n\n", NumberIn(data, "total"), query,
                    has_more ? fmt::format(" (showing first {})", data["matches"].size()) : "");
    for (const Json& symbol : data["matches"]) {
      text += fmt::format(
          "{} ({}){}{}\nLocation: {}:{}:{}\n\n", EscapeControls(StringMember(symbol, "name")),
          KindName(StringMember(symbol, "symbolKind")), symbol.contains("container") ? " in " : "",
          EscapeControls(StringMember(symbol, "container")),
          EscapeControls(StringMember(symbol, "file")), NumberIn(symbol, "line"),
          NumberIn(symbol, "column"));
    }
    return WithNotes(backend, std::move(text), found);
  }
};

struct Definition {
  static constexpr api::Spec kSpec{
      .name = "get_symbol_definition_code",
      .summary =
          "The type, doc comment and place of definition of a symbol that stands on a line."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path();
      fields.Add("line", line, "The line, from 1").Required().AtLeast(1);
      fields.Add("symbol", symbol, "The name, as it is written there").Required();
    }

    std::string path;
    int64_t line = 0;
    std::string symbol;
  };

  // Where `word` is not a part of a longer one.
  static std::optional<size_t> ColumnOf(std::string_view word, std::string_view line) {
    for (size_t at = 0; !word.empty() && (at = line.find(word, at)) != line.npos; ++at) {
      const size_t end = at + word.size();
      if ((at == 0 || !IsWordByte(line[at - 1])) && (end == line.size() || !IsWordByte(line[end])))
        return Utf16Length(line.substr(0, at));
    }
    return std::nullopt;
  }

  static std::string Describe(const Json& hover) {
    const std::string contents = StringMember(hover, "contents");
    std::string text = contents.empty() ? "" : contents + "\n\n";
    for (const Json& symbol :
         hover["symbols"].empty() ? Member(hover, "definitions") : hover["symbols"]) {
      if (contents.empty()) text += CodeBlock(StringMember(symbol, "signature")) + '\n';
      if (contents.empty() && symbol.contains("doc")) text += StringMember(symbol, "doc") + '\n';
      text += fmt::format("{} at {}:{}\n\n",
                          hover["confidence"] == "high" ? "Defined" : "Possibly defined",
                          EscapeControls(StringMember(symbol, "file")), NumberIn(symbol, "line"));
    }
    return text;
  }

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(const Json read, ReadLines(backend, params.path, params.line, params.line));
    const std::string line = StringMember(read["data"], "content");
    const std::string name = EscapeControls(params.symbol);
    const std::string path = EscapeControls(params.path);
    const std::optional<size_t> column = ColumnOf(params.symbol, line);
    if (!column)
      return WithNotes(backend, fmt::format(R"(Symbol "{}" not found on line {} in file: {})", name,
                                            params.line, path));

    const std::string subject =
        fmt::format(R"(symbol "{}" at {}:{}:{})", name, path, params.line, *column);
    const StatusOr<Json> hover = backend.Call(
        "hover", {{"path", params.path}, {"line", params.line}, {"symbol", params.symbol}});
    if (!hover.ok() && CodeOf(hover.status()) == ErrorCode::kSymbolNotFound) {
      return WithNotes(backend, fmt::format("No definition information found for {}.", subject),
                       {{"warnings", Json::array({MessageOf(hover.status())})}});
    }
    RETURN_IF_ERROR(hover.status());
    return WithNotes(backend,
                     fmt::format("Definition information for {0}:\n\nCode context: "
                                 "`{1}`\n\n{2}Symbol range: [{3}:{4}] to [{3}:{5}]\n\n",
                                 subject, Abbreviate(Trim(line), 1000), Describe((*hover)["data"]),
                                 params.line, *column, *column + Utf16Length(params.symbol)),
                     *hover);
  }
};

}  // namespace

Translation GetDiagnostics() { return Translate<Diagnostics>(); }
Translation SearchSymbols() { return Translate<Search>(); }
Translation SymbolDefinition() { return Translate<Definition>(); }

}  // namespace tandem::compat::vscode
