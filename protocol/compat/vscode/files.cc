// Listing, reading and counting.
#include "protocol/api/count_tokens.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"
#include "protocol/compat/vscode/tools.h"

namespace tandem::compat::vscode {
namespace {

constexpr int64_t kRangeCharacters = 99'000;
constexpr int64_t kLargeFileBytes = 16 << 20;

struct List {
  static constexpr api::Spec kSpec{
      .name = "list_files_code",
      .summary =
          "List a folder as a JSON array of {path, type}, with paths from that folder. Ignored "
          "files are listed too, so go easy on recursive."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The folder; . is the root").Required().Path();
      fields.Add("recursive", recursive, "List subfolders too");
    }

    std::string path;
    bool recursive = false;
  };

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    ASSIGN_OR_RETURN(Json listing, backend.Call("files", {{"path", params.path},
                                                          {"recursive", params.recursive},
                                                          {"onDisk", true},
                                                          {"limit", kNoBudget}}));
    const std::string folder = StringMember(listing["data"], "path");
    Json entries = Json::array();
    for (const Json& entry : listing["data"]["entries"]) {
      entries.push_back(
          {{"path", StringMember(entry, "path").substr(folder.empty() ? 0 : folder.size() + 1)},
           {"type", entry["type"]}});
    }
    return api::Reply{.text = entries.dump(2, ' ', false, Json::error_handler_t::replace)};
  }
};

struct Read {
  static constexpr api::Spec kSpec{
      .name = "read_file_code",
      .summary =
          "Read a file, or with startLine or endLine up to 99,000 characters of it and how to go "
          "on. Shows the user's unsaved text where there is some."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path();
      fields.Add("encoding", encoding,
                 "Empty for the bytes in base64; text is decoded by what it is");
      fields
          .Add("maxCharacters", max_characters, "A longer file is refused, unless lines are given")
          .AtLeast(0);
      fields.Add("startLine", start_line, "The first line, from 1");
      fields.Add("endLine", end_line, "The last line; -1 for the file's last");
    }

    std::string path;
    std::string encoding = "utf-8";
    int64_t max_characters = 200'000;
    int64_t start_line = -1;
    int64_t end_line = -1;
  };

  static std::string Framed(std::string_view body) {
    return fmt::format("**File Contents:**\n{}\n**End Of File Contents.**\n\n", body);
  }

  static std::string Details(const Json& data, bool truncated, int64_t asked_end) {
    constexpr std::string_view kGoOn = "PLEASE USE 'read_file_code' TOOL AGAIN WITH";
    const int64_t last = NumberIn(data, "endLine");
    const int64_t total = NumberIn(data, "totalLines");
    const int64_t end = asked_end > 0 ? asked_end : total;
    std::string text = fmt::format(
        "**Tool Result Details:**\n- outputToLine: {}\n- outputTruncated: {}\n- "
        "linesLeftToEndLine: {}\n- linesLeftToEOF: {}\n- linesInFile: {}\n",
        last, truncated, truncated ? end - last : 0, total - last, total);
    if (truncated) {
      text += fmt::format(
          "- WARNING! FILE CONTENTS OUTPUT > {} CHARACTERS, OUTPUT TRUNCATED! {} 'startLine': {}, "
          "'endLine': {}\n",
          kRangeCharacters, kGoOn, last + 1, end);
    }
    if (last == total) return text;
    return text + fmt::format(
                      "- WARNING! {} LINES LEFT TO EOF, IF FULL/COMPLETE FILE CONTENTS IS NEEDED "
                      "IN CONTEXT, {} 'startLine': {}, 'endLine': {}\n",
                      total - last, kGoOn, last + 1, total);
  }

  static StatusOr<api::Reply> Run(Backend& backend, const Params& params) {
    const bool binary = params.encoding.empty() || params.encoding == "base64";
    const bool ranged = !binary && (params.start_line > 0 || params.end_line > 0);
    Json arguments = {{"path", params.path},
                      {"as", binary ? "base64" : "raw"},
                      {"maxCharacters", ranged ? kRangeCharacters : params.max_characters},
                      {"budget", kNoBudget}};
    if (ranged && params.start_line > 0) arguments["startLine"] = params.start_line;
    if (ranged && params.end_line > 0) arguments["endLine"] = params.end_line;
    StatusOr<Json> read = backend.Call("read", arguments);
    if (!binary && !read.ok() && CodeOf(read.status()) == ErrorCode::kUnsupportedFormat)
      return Error(ErrorCode::kUnsupportedFormat, R"({}; "encoding": "" reads a file's bytes)",
                   MessageOf(read.status()));
    RETURN_IF_ERROR(read.status());

    const Json data = (*read)["data"];
    const std::string content = StringMember(data, "content");
    const bool truncated = (*read)["truncated"] == true;
    // The last says how to go on with the native tool.
    Json& warnings = (*read)["warnings"];
    if (truncated) warnings.erase(warnings.size() - 1);
    if (data["unsaved"] == true) warnings.push_back("this is the editor's unsaved text");
    if (binary) return WithNotes(backend, Framed("Binary file, base64 encoded: " + content), *read);
    if (ranged && truncated && content.empty()) {
      return Error(ErrorCode::kLimitExceeded,
                   "line {} alone is over {} characters; read the whole file with maxCharacters, "
                   "or the line in parts with read",
                   NumberIn(data, "startLine"), kRangeCharacters);
    }
    if (ranged)
      return WithNotes(
          backend, Framed(WithoutLastBreak(content)) + Details(data, truncated, params.end_line),
          *read);
    if (!truncated && NumberIn(data, "characters") <= params.max_characters)
      return WithNotes(backend, Framed(content), *read);
    return Error(ErrorCode::kLimitExceeded,
                 "File content exceeds the maximum character limit ({} vs {} allowed); pass "
                 "startLine and endLine",
                 NumberIn(data, "characters"), std::min(params.max_characters, kLargeFileBytes));
  }
};

struct Counting {
  static constexpr api::Spec kSpec = [] {
    api::Spec spec = api::CountTokens::kSpec;
    spec.summary =
        "Count the tokens in a text, a file or some of its lines. If there is an API key, the text "
        "is sent to Anthropic's counting API; otherwise the count is a local estimate.";
    return spec;
  }();

  static std::string Breakdown(const Json& ranges) {
    std::string text = fmt::format("- rangeCount: {}\n\n**Range Breakdown:**\n", ranges.size());
    for (size_t i = 0; i < ranges.size(); ++i) {
      const Json& range = ranges[i];
      text += fmt::format("- Range {} (lines {}-{}): {} tokens, {} characters\n", i + 1,
                          NumberIn(range, "startLine"), NumberIn(range, "endLine"),
                          NumberIn(range, "tokenCount"), NumberIn(range, "characterCount"));
      if (range.contains("description"))
        text +=
            fmt::format("  Description: {}\n", EscapeControls(StringMember(range, "description")));
    }
    return text;
  }

  static StatusOr<api::Reply> Run(Backend& backend, const api::CountTokens::Params& params) {
    if (!params.filepath.empty() && params.Ranges().empty() &&
        Member(backend.arguments(), "lineRanges").is_array()) {
      return Error(ErrorCode::kInvalidInput,
                   "lineRanges is empty; give a range, or leave it out to count the whole file");
    }
    if (Member(backend.arguments(), "format") == "json")
      return backend.Ask(kSpec.name, backend.arguments());
    ASSIGN_OR_RETURN(const Json counted, backend.Call(kSpec.name, backend.arguments()));
    const Json& data = counted["data"];
    const bool lists_ranges = !params.line_ranges.empty();
    std::string text = fmt::format(
        "**Token Counting Results:**\n\n**Tool Result Details:**\n- tokenCount: {}\n- "
        "characterCount: {}\n- model: {}\n- source: {}\n",
        NumberIn(data, "tokenCount"), NumberIn(data, "characterCount"),
        data["method"] == "api" ? EscapeControls(StringMember(data, "model"))
                                : "none (a local estimate)",
        lists_ranges ? "file_multiple_ranges" : StringMember(data, "source"));
    if (data.contains("filepath"))
      text += fmt::format("- filepath: {}\n", EscapeControls(params.filepath));
    if (!lists_ranges && !data["ranges"].empty()) {
      const Json& range = data["ranges"].front();
      text += fmt::format("- linesProcessed: {}-{}\n", NumberIn(range, "startLine"),
                          NumberIn(range, "endLine"));
    }
    if (const int64_t bytes = NumberIn(data, "fileBytes"); bytes > kLargeFileBytes)
      text += fmt::format("- fileSizeWarning: the file is {}, so counting it is slow\n",
                          FormatSize(bytes));
    return WithNotes(backend, lists_ranges ? text + Breakdown(data["ranges"]) : text, counted);
  }
};

}  // namespace

Translation ListFiles() { return Translate<List>(); }
Translation ReadFile() { return Translate<Read>(); }
Translation CountTokens() { return Translate<Counting, api::FormOf<api::CountTokens>>(); }

}  // namespace tandem::compat::vscode
