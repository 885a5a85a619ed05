// The tools that change files. Each is one `apply_diff`.
#include "protocol/api/edits.h"

#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"
#include "protocol/compat/vscode/tools.h"

namespace tandem::compat::vscode {
namespace {

constexpr size_t kProblemsShown = 20;
constexpr size_t kLongestQuote = 2000;

// `heading`, and then what the edit left out and what it broke.
api::Reply Report(const Backend& backend, std::string heading, const Json& edit) {
  const Json& data = edit["data"];
  std::string text = std::move(heading);
  for (size_t i = 0; i < data["sections"].size(); ++i) {
    const Json& section = data["sections"][i];
    if (!section.contains("reason")) continue;
    text += fmt::format("\nSection {}{}: {}", i + 1,
                        section["applied"] == true ? "" : " was not applied",
                        StringMember(section, "reason"));
  }
  const std::optional<int64_t> transaction = IntegerMember(data, "transaction");
  if (!transaction)
    return WithNotes(backend, text + "\nNothing changed: it already read that way.", edit);
  text += fmt::format("\nTransaction {} in {}", *transaction, EscapeControls(backend.root()));
  const Json& introduced = data["diagnostics"]["introduced"];
  if (!introduced.empty()) text += fmt::format("\n{}:", Count(introduced.size(), "new problem"));
  for (size_t i = 0; i < std::min(introduced.size(), kProblemsShown); ++i) {
    const Json& problem = introduced[i];
    text += fmt::format(
        "\n{}:{}:{} {}: {}", EscapeControls(StringMember(problem, "file")),
        NumberIn(problem, "line"), NumberIn(problem, "column") + 1,
        StringMember(problem, "severity"),
        EscapeControls(Abbreviate(CollapseSpace(StringMember(problem, "message")), 400)));
  }
  if (introduced.size() > kProblemsShown || data["diagnostics"]["status"] == "pending")
    text += "\nThere may be more problems; get_diagnostics_code lists them.";
  return WithNotes(backend, std::move(text), edit);
}

StatusOr<Json> Edit(Backend& backend, const std::string& path, const Json& section) {
  return backend.Call("apply_diff", {{"filePath", path}, {"diffs", Json::array({section})}});
}

struct Diff {
  static constexpr const api::Spec& kSpec = api::ApplyDiff::kSpec;

  // There, a start before the first line means the first. With an end of -1, a blank search is
  // empty, and a start anywhere past the last line appends.
  static Json WithinFile(Backend& backend, const std::string& path) {
    Json arguments = backend.arguments();
    if (!Member(arguments, "diffs").is_array()) return arguments;
    for (Json& section : arguments["diffs"]) {
      const int64_t start = IntegerMember(section, "startLine").value_or(1);
      if (start < 1) section["startLine"] = 1;
      const char* search = Member(section, "search").is_null() ? "originalContent" : "search";
      if (IntegerMember(section, "endLine") != -1 || !Trim(StringMember(section, search)).empty())
        continue;
      if (Member(section, search).is_string()) section[search] = "";
      if (start <= 1) continue;
      const std::string own_path = StringMember(section, "filePath");
      const StatusOr<Json> read =
          backend.Call("read", {{"path", own_path.empty() ? path : own_path},
                                {"as", "raw"},
                                {"startLine", 1},
                                {"endLine", 1}});
      if (read.ok())
        section["startLine"] = std::min(start, NumberIn((*read)["data"], "totalLines") + 1);
    }
    return arguments;
  }

  static Status Worded(const Status& failure, const std::string& path) {
    const ErrorCode code = CodeOf(failure);
    if (code != ErrorCode::kNoMatch && code != ErrorCode::kAmbiguousMatch &&
        code != ErrorCode::kConflict)
      return failure;
    return MultilineError(code, "Error: Validation failed for {}\n\n{}{}", EscapeControls(path),
                          code == ErrorCode::kConflict ? "Conflicts: " : "", MessageOf(failure));
  }

  static StatusOr<api::Reply> Run(Backend& backend, const api::ApplyDiff::Params& params) {
    const Json arguments = WithinFile(backend, params.file_path);
    if (params.dry_run || Member(arguments, "format") == "json")
      return backend.Ask(kSpec.name, arguments);
    const StatusOr<Json> edit = backend.Call(kSpec.name, arguments);
    if (!edit.ok())
      return Worded(edit.status(),
                    params.file_path.empty() ? "this edit" : EscapeControls(params.file_path));
    size_t applied = 0;
    for (const Json& section : (*edit)["data"]["sections"])
      applied += section["applied"] == true ? 1 : 0;
    std::vector<std::string> files;
    for (const Json& file : (*edit)["data"]["files"]) files.push_back(StringMember(file, "file"));
    if (files.size() <= 1 && !params.file_path.empty() &&
        std::ranges::all_of(params.diffs, [](auto& section) { return section.file_path.empty(); }))
      files = {params.file_path};
    return Report(
        backend,
        EscapeControls(fmt::format("Successfully applied {} to {}{}{}",
                                   Count(applied, "diff section"), Join(files, ", "),
                                   params.description.empty() ? "" : " - ", params.description)),
        *edit);
  }
};

struct Create {
  static constexpr api::Spec kSpec{.name = "create_file_code",
                                   .summary = "Create a file, with any missing folders.",
                                   .lane = api::Lane::kEdit,
                                   .permission = api::Permission::kWrite};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path();
      fields.Add("content", content, "Its text").Required();
      fields.Add("overwrite", overwrite, "Replace the text of one that exists");
      fields.Add("ignoreIfExists", ignore_if_exists, "Leave one that exists alone, and succeed");
    }

    std::string path;
    std::string content;
    bool overwrite = false;
    bool ignore_if_exists = false;
  };

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    const std::string shown = EscapeControls(params.path);
    Json section = {{"search", ""}, {"replace", params.content}};
    if (params.overwrite) {
      section.update({{"startLine", 1}, {"endLine", -1}});
    } else if (backend.Call("files", {{"path", params.path}, {"limit", 1}}).ok()) {
      if (params.ignore_if_exists)
        return WithNotes(backend, fmt::format("File {} already exists, and was left alone", shown));
      return Error(ErrorCode::kConflict, "File {} already exists; pass overwrite to replace it",
                   shown);
    }
    ASSIGN_OR_RETURN(const Json edit, Edit(backend, params.path, section));
    return Report(backend, fmt::format("File {} created successfully", shown), edit);
  }
};

struct Replace {
  static constexpr api::Spec kSpec{
      .name = "replace_lines_code",
      .summary = "Replace whole lines, if they read exactly as you say.",
      .lane = api::Lane::kEdit,
      .permission = api::Permission::kWrite};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path();
      fields.Add("startLine", start_line, "The first line, from 1").Required().AtLeast(1);
      fields.Add("endLine", end_line, "The last line").Required().AtLeast(1);
      fields.Add("content", content, "The new text").Required();
      fields.Add("originalCode", original, "The lines as they are, without the last break")
          .Required();
    }

    std::string path;
    int64_t start_line = 0;
    int64_t end_line = 0;
    std::string content;
    std::string original;
  };

  static std::string WithoutReturns(std::string text) {
    std::erase(text, '\r');
    return text;
  }

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(const Json read,
                     ReadLines(backend, params.path, params.start_line, params.end_line));
    const std::string lines = StringMember(read["data"], "content");
    const std::string text(WithoutLastBreak(lines));
    const std::string shown = EscapeControls(params.path);
    if (WithoutReturns(text) != WithoutReturns(params.original)) {
      return MultilineError(ErrorCode::kNoMatch,
                            "originalCode is not what lines {}-{} of {} hold, which is:\n{}",
                            params.start_line, params.end_line, shown,
                            Abbreviate(WithoutReturns(text), kLongestQuote));
    }
    // With its break, an empty line can be searched for too.
    ASSIGN_OR_RETURN(const Json edit, Edit(backend, params.path,
                                           {{"search", lines},
                                            {"replace", params.content + lines.substr(text.size())},
                                            {"startLine", params.start_line},
                                            {"endLine", params.end_line}}));
    return Report(backend,
                  fmt::format("Lines {}-{} in file {} replaced successfully", params.start_line,
                              params.end_line, shown),
                  edit);
  }
};

}  // namespace

Translation ApplyDiff() { return Translate<Diff, api::FormOf<api::ApplyDiff>>(); }
Translation CreateFile() { return Translate<Create>(); }
Translation ReplaceLines() { return Translate<Replace>(); }

}  // namespace tandem::compat::vscode
