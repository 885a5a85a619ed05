#include "protocol/mcp/prompts.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::mcp {
namespace {

// Of a prompt's name, and then of the tools that it names.
constexpr std::string_view kCodebonePrefix = "codebone_";

struct Argument {
  std::string_view name;
  std::string_view description;
  bool required = false;
  std::string_view initial;
};

struct Prompt {
  std::string_view name;
  std::string_view description;
  std::vector<Argument> arguments;
  // {0} is the prefix of the tools, and {1} the arguments as JSON.
  std::string_view text;
  // In place of {1}, if there are no arguments.
  std::string_view otherwise;
};

const std::vector<Prompt>& Prompts() {
  constexpr Argument kSymbolId = {"symbolId", "A symbol's id, from an earlier result"};
  constexpr Argument kPath = {"path", "A file, from the workspace's root"};
  static const std::vector<Prompt> prompts = {
      {"explore_before_edit",
       "Learn the code that a task touches before changing it",
       {{"goal", "The task, in words", true}, {"budget", "Tokens of context", false, "8000"}},
       "Explore before you edit. Call {0}map for the layout, then {0}context with {1}. Outline "
       "the files that matter with {0}skeleton, and read only the symbols that you need with "
       "{0}read. Call {0}impact on what you mean to change. Then say what you will change, and "
       "which tests cover it."},
      {"review_symbol",
       "Review one function or class, with its callers",
       {kSymbolId, kPath, {"symbol", "A symbol's name"}},
       "Review a symbol. Call {0}read with {1}, and then {0}impact for its callers and tests. If "
       "you lack its file, {0}symbols finds it. Report faults, unhandled cases and missing tests, "
       "each with its file and line.",
       "the symbol under discussion"},
      {"find_related_tests",
       "Find the tests that cover a file or a symbol",
       {kPath, kSymbolId},
       "Find the related tests. Call {0}impact with {1}, and outline each likely test with "
       "{0}skeleton. If there is none, try {0}context in the mode test_impact. List the tests, "
       "what each covers, and the command that runs them.",
       "the file under discussion"}};
  return prompts;
}

const Prompt* Find(std::string_view name) {
  if (name.starts_with(kCodebonePrefix)) name.remove_prefix(kCodebonePrefix.size());
  const auto prompt = std::ranges::find(Prompts(), name, &Prompt::name);
  return prompt == Prompts().end() ? nullptr : &*prompt;
}

Json Describe(const Prompt& prompt, std::string_view prefix) {
  Json arguments = Json::array();
  for (const Argument& argument : prompt.arguments) {
    arguments.push_back({{"name", argument.name},
                         {"description", argument.description},
                         {"required", argument.required}});
  }
  return {{"name", fmt::format("{}{}", prefix, prompt.name)},
          {"description", prompt.description},
          {"arguments", std::move(arguments)}};
}

}  // namespace

Json PromptList(ToolSet set) {
  Json prompts = Json::array();
  for (const Prompt& prompt : Prompts()) {
    if (set == ToolSet::kNative || set == ToolSet::kAll) prompts.push_back(Describe(prompt, ""));
    if (set == ToolSet::kCodebone || set == ToolSet::kAll)
      prompts.push_back(Describe(prompt, kCodebonePrefix));
  }
  return {{"prompts", std::move(prompts)}};
}

bool IsPrompt(std::string_view name) { return Find(name) != nullptr; }

StatusOr<Json> GetPrompt(std::string_view name, const Json& arguments) {
  const Prompt* prompt = Find(name);
  if (prompt == nullptr) {
    return Error(ErrorCode::kInvalidInput, "unknown prompt {}; prompts/list names them",
                 Abbreviate(name, 100));
  }
  Json given = Json::object();
  for (const Argument& argument : prompt->arguments) {
    const Json& sent = Member(arguments, argument.name);
    std::string value = sent.is_number() ? DumpJson(sent) : StringMember(arguments, argument.name);
    if (value.empty()) value = argument.initial;
    if (value.empty() && argument.required)
      return Error(ErrorCode::kInvalidInput, "{} needs the argument {}", name, argument.name);
    if (!value.empty()) given[argument.name] = value;
  }
  const std::string text = fmt::format(
      fmt::runtime(prompt->text), name.starts_with(kCodebonePrefix) ? kCodebonePrefix : "",
      given.empty() ? std::string(prompt->otherwise) : DumpJson(given));
  const Json message = {{"role", "user"}, {"content", {{"type", "text"}, {"text", text}}}};
  return Json{{"description", prompt->description}, {"messages", Json::array({message})}};
}

}  // namespace tandem::mcp
