#include "protocol/api/read.h"

#include "protocol/compat/codebone/shared.h"
#include "protocol/compat/codebone/tools.h"

namespace tandem::compat::codebone {
namespace {

// So large that only maxBytes cuts.
constexpr int64_t kAmpleBudget = 100'000'000;

// Its lines are those that were asked for, without the context.
std::string LabelOf(const Json& data, const std::string& lines) {
  const std::string file = data.at("file");
  if (const Json& symbol = Member(data, "symbol"); !symbol.is_null()) {
    return fmt::format("{}:{}..{} - {} {}", file, Shown(symbol.at("startLine")),
                       Shown(symbol.at("endLine")), Shown(symbol.at("kind")),
                       Shown(symbol.at("qualifiedName")));
  }
  const api::Read::LineSpan asked =
      api::Read::Params{.lines = lines}.ParseLines().value_or(api::Read::LineSpan());
  return fmt::format("{}:{}..{}", file, asked.first,
                     std::min(asked.last, data.at("endLine").get<uint64_t>()));
}

struct Read {
  static constexpr api::Spec kSpec{
      .name = "codebone_read",
      .summary = "One symbol, some lines or a whole file, with line numbers."};

  struct Params {
    void Declare(api::Fields& fields) {
      fields.Add("path", path, "The file").Required().Path().Positional();
      fields.Add("symbolId", symbol_id, "An id that another tool gave; it comes before symbol");
      fields.Add("symbol", symbol, "A plain or qualified name");
      fields.Add("lines", lines, "First and last line, as in 10:40; it comes before symbolId");
      fields.Add("context", context, "Lines to add before and after").AtLeast(0);
      fields.Add("maxBytes", max_bytes, "Most bytes of the file to return").AtLeast(1);
      fields.Add("offset", offset, "Bytes of the first line to skip").AtLeast(0).Unlisted();
      fields.Add("line", line, "With symbol: a line where it is defined").Unlisted();
    }

    std::string path;
    std::string symbol_id;
    std::string symbol;
    std::string lines;
    int64_t context = 0;
    int64_t max_bytes = 65'536;
    int64_t offset = 0;
    std::optional<int64_t> line;
  };

  static StatusOr<Payload> Answer(Backend& backend, const Params& params) {
    Json arguments = {
        {"path", params.path},          {"lines", params.lines},
        {"symbolId", params.symbol_id}, {"symbol", params.symbol_id.empty() ? params.symbol : ""},
        {"context", params.context},    {"maxBytes", params.max_bytes},
        {"offset", params.offset},      {"budget", kAmpleBudget}};
    if (params.line) arguments["line"] = *params.line;
    ASSIGN_OR_RETURN(Payload payload, Ask(backend, "read", std::move(arguments)));
    Json& data = payload.data;
    if (payload.notes.truncated && params.lines.empty() && !data.contains("symbol")) {
      payload.notes.warnings.push_back(
          fmt::format("file_too_large_prefix:file_has_{}_lines", Shown(data["totalLines"])));
    }
    const std::string content = data["content"];
    data.update(Json{{"label", LabelOf(data, params.lines)}, {"text", content}});
    data.erase("symbol");
    payload.text = fmt::format("{}\n{}", Shown(data["label"]), content);
    return payload;
  }
};

}  // namespace

Translation ReadTool() { return Translate<Enveloped<Read>>(); }

}  // namespace tandem::compat::codebone
