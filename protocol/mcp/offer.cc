#include "protocol/mcp/offer.h"

#include <nlohmann/json.hpp>

#include "protocol/mcp/prompts.h"
#include "protocol/mcp/resources.h"

namespace tandem::mcp {
namespace {

// The lists change only when the program or its flags do.
constexpr int64_t kListTtlMs = 300'000;

// What to say of the tools that read, those that edit and those that run commands.
struct Advice {
  std::string_view reading;
  std::string_view editing;
  std::string_view running;
};

constexpr Advice kNativeAdvice = {
    "Start a task with context, which packs the code that a goal needs, or with map. Use symbols "
    "to find a definition or its uses, skeleton for a file's outline, read for one symbol or some "
    "lines, and batch for several of these at once. Before a change, impact gives the callers and "
    "the tests to run; diagnostics gives errors without a build. A path is relative to the root, "
    "or absolute. Name a symbol by symbolId, from an earlier result, or by symbol (plain or "
    "qualified), narrowed if need be by the path and line where it is defined or used. budget caps "
    "a reply, in tokens.",
    " Edit with apply_diff, which applies whole or not at all and reports the errors that it "
    "introduces. Use rename for a symbol and all its uses. undo reverts either.",
    " shell runs commands in a terminal that persists; answer prompts with shell_input."};

constexpr Advice kCodeboneAdvice = {
    "Start a task with codebone_context or codebone_map. Use codebone_symbols to find a definition "
    "or its uses, codebone_skeleton for a file's outline, codebone_read for one symbol or some "
    "lines, and codebone_batch for several of these at once. Before a change, codebone_impact "
    "gives the callers and the tests."};

constexpr Advice kVscodeAdvice = {
    "Use search_symbols_code to find a symbol, get_symbol_definition_code for its signature, "
    "read_file_code with a range of lines, and get_diagnostics_code for errors without a build.",
    " Edit with apply_diff.",
    " execute_shell_command_code runs commands in a terminal that persists."};

std::string Instructions(Offer offer) {
  const Advice& advice = offer.tools == ToolSet::kCodebone ? kCodeboneAdvice
                         : offer.tools == ToolSet::kVscode ? kVscodeAdvice
                                                           : kNativeAdvice;
  return fmt::format(
      "tandem has a live index of this workspace, including text that the user has not saved yet. "
      "Prefer it to searching with a shell and to reading whole files. {}{}{}",
      advice.reading, offer.rights.Allow(api::Permission::kWrite) ? advice.editing : "",
      offer.rights.Allow(api::Permission::kRun) ? advice.running : "");
}

Json Capabilities() {
  return {{"tools", Json::object()},
          {"resources", {{"subscribe", true}}},
          {"prompts", Json::object()},
          {"completions", Json::object()},
          {"logging", Json::object()}};
}

std::optional<Json> List(std::string_view method, std::string_view revision, Offer offer) {
  if (method == "tools/list") return ToolList(revision, offer.rights, offer.tools);
  if (method == "resources/list") return ResourceList(offer.tools);
  if (method == "resources/templates/list") return ResourceTemplateList(offer.tools);
  if (method == "prompts/list") return PromptList(offer.tools);
  return std::nullopt;
}

}  // namespace

std::optional<std::string> AnswerFromOffer(const Json& request, const Terms& terms, Offer offer) {
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  const std::string method = StringMember(request, "method");
  if (method == "initialize") {
    return Result(terms, id,
                  {{"protocolVersion", terms.revision},
                   {"capabilities", Capabilities()},
                   {"serverInfo", ServerInfo()},
                   {"instructions", Instructions(offer)}});
  }
  if (method == "server/discover") {
    return CacheableResult(terms, id,
                           {{"supportedVersions", SupportedRevisions()},
                            {"capabilities", Capabilities()},
                            {"instructions", Instructions(offer)}},
                           kListTtlMs);
  }
  if (method == "prompts/get") {
    StatusOr<Json> prompt = GetPrompt(StringMember(params, "name"), Member(params, "arguments"));
    return prompt.ok() ? Result(terms, id, *std::move(prompt))
                       : InvalidParams(id, MessageOf(prompt.status()));
  }
  std::optional<Json> list = List(method, terms.revision, offer);
  if (!list) return std::nullopt;
  if (!Member(params, "cursor").is_null())
    return InvalidParams(id, "unknown cursor: the list has one page");
  return CacheableResult(terms, id, *std::move(list), kListTtlMs);
}

}  // namespace tandem::mcp
