// The clients that take an MCP server.
#include <nlohmann/json.hpp>

#include "clients/setup/recipes.h"
#include "protocol/base/shell_word.h"

namespace tandem::setup {
namespace {

constexpr std::string_view kAdvice = R"(## tandem

If you have the tools of the `tandem` MCP server, prefer them here. They see the text that the user
has typed but not saved, which the files on disk lack.

- Start a task with `context`, or with `map` in code that is new to you.
- Find code with `symbols` and `grep`. Read it with `skeleton`, then `read`.
- Before you change a symbol, `impact` tells what uses it and which tests to run.
- Edit with `apply_diff` or `rename`. The reply says what the edit broke, and `undo` takes it back.)";

Json Arguments(bool no_shell) {
  return no_shell ? Json::array({"mcp", "--no-shell"}) : Json::array({"mcp"});
}

enum class Type { kUnsaid, kStdio };

JsonEntry ServerUnder(const std::string& key, const std::string& command, Type type) {
  return {.keys =
              [key](std::string_view) {
                return std::vector<std::string>{key, "tandem"};
              },
          .value =
              [command, type](bool no_shell) {
                Json server;
                if (type == Type::kStdio) server["type"] = "stdio";
                server["command"] = command;
                server["args"] = Arguments(no_shell);
                return server;
              }};
}

// These clients expand variables in a command, and have no way to quote one.
Status CheckLiteral(const std::string& command, std::initializer_list<std::string_view> openings) {
  for (const std::string_view opening : openings) {
    if (command.find(opening) == std::string::npos) continue;
    return Error(ErrorCode::kInvalidInput,
                 "it would take the {} in {} for a variable; install tandem elsewhere", opening,
                 command);
  }
  return OkStatus();
}

}  // namespace

StatusOr<Recipe> ForClaude(const Site& site, bool for_user) {
  const std::string command = site.Command(!for_user);
  JsonEntry entry = ServerUnder("mcpServers", command, Type::kStdio);
  entry.is_strict = true;
  ASSIGN_OR_RETURN(Config config,
                   ConfigAt(site, for_user, ".mcp.json",
                            JoinPath(site.Folder("CLAUDE_CONFIG_DIR", ""), ".claude.json"), entry));
  return Recipe{{std::move(config)}, {}, CheckLiteral(command, {"${"})};
}

StatusOr<Recipe> ForCodex(const Site& site, bool for_user) {
  // JSON's strings are TOML's too.
  const auto table = [command = site.Command(!for_user)](const std::string&, bool no_shell) {
    return fmt::format("[mcp_servers.tandem]\ncommand = {}\nargs = [\"mcp\"{}]", DumpJson(command),
                       no_shell ? ", \"--no-shell\"" : "");
  };
  ASSIGN_OR_RETURN(Config config,
                   ConfigAt(site, for_user, ".codex/config.toml",
                            JoinPath(site.Folder("CODEX_HOME", ".codex"), "config.toml"),
                            BlockEntry{{"#"}, table, "mcp_servers.tandem"}));
  Recipe recipe{{std::move(config)}};
  if (!for_user)
    recipe.notes = {"Codex reads this only in a project that you have told it to trust."};
  return recipe;
}

StatusOr<Recipe> ForGemini(const Site& site, bool for_user) {
  const std::string command = site.Command(!for_user);
  constexpr std::string_view kFile = ".gemini/settings.json";
  ASSIGN_OR_RETURN(Config config, ConfigAt(site, for_user, kFile, JoinPath(site.user.home, kFile),
                                           ServerUnder("mcpServers", command, Type::kUnsaid)));
  return Recipe{{std::move(config)}, {}, CheckLiteral(command, {"$"})};
}

StatusOr<Recipe> ForCursor(const Site& site, bool for_user) {
  const std::string command = site.Command(!for_user);
  constexpr std::string_view kFile = ".cursor/mcp.json";
  ASSIGN_OR_RETURN(Config config, ConfigAt(site, for_user, kFile, JoinPath(site.user.home, kFile),
                                           ServerUnder("mcpServers", command, Type::kStdio)));
  return Recipe{{std::move(config)}, {}, CheckLiteral(command, {"${"})};
}

StatusOr<Recipe> ForVsCode(const Site& site, bool for_user) {
  const std::string command = site.Command(!for_user);
  Recipe recipe{.obstacle = CheckLiteral(command, {"${"})};
  for (const std::string& folder : VsCodeFolders(site)) {
    ASSIGN_OR_RETURN(recipe.configs.emplace_back(),
                     ConfigAt(site, for_user, ".vscode/mcp.json", JoinPath(folder, "mcp.json"),
                              ServerUnder("servers", command, Type::kStdio)));
    if (!for_user) break;
  }
  const std::optional<std::string> package = site.Shipped("tandem.vsix", "build/tandem.vsix");
  recipe.notes = {
      fmt::format("To share unsaved text and review edits, {}install the extension:\n"
                  "  code --install-extension {}",
                  package ? "" : "run ./dev vsix in tandem's checkout and ",
                  ShellWord(package.value_or("build/tandem.vsix")))};
  return recipe;
}

StatusOr<Recipe> ForZed(const Site& site, bool for_user) {
  ASSIGN_OR_RETURN(
      Config config,
      ConfigAt(site, for_user, ".zed/settings.json", site.InConfigHome("zed/settings.json"),
               ServerUnder("context_servers", site.Command(!for_user), Type::kUnsaid)));
  return Recipe{{std::move(config)},
                {"Zed's agent gets the tools, but they see only saved text: Zed takes a new "
                 "language server only from an extension."}};
}

StatusOr<Recipe> ForOpencode(const Site& site, bool for_user) {
  const std::string command = site.Command(!for_user);
  // Its second version has them one level down, and still reads the first's form.
  const auto keys = [](std::string_view text) {
    std::vector<std::string> path = {"mcp", "servers"};
    const std::optional<Json> servers = FindMember(text, path).value_or(std::nullopt);
    if (!servers || !servers->is_object() || Member(*servers, "type").is_string()) path.pop_back();
    path.emplace_back("tandem");
    return path;
  };
  const auto value = [command](bool no_shell) {
    Json words = Arguments(no_shell);
    words.insert(words.begin(), command);
    return Json{{"type", "local"}, {"command", words}};
  };
  ASSIGN_OR_RETURN(Config config,
                   ConfigAt(site, for_user, "opencode.json",
                            site.InConfigHome("opencode/opencode.json"), JsonEntry{keys, value}));
  config.paths.insert(config.paths.begin(), config.paths.front() + 'c');
  return Recipe{{std::move(config)}, {}, CheckLiteral(command, {"{env:", "{file:"})};
}

StatusOr<Recipe> ForAgentsMd(const Site& site, bool /*for_user*/) {
  RETURN_IF_ERROR(site.root.status());
  const BlockEntry entry{{"<!--", "-->"},
                         [](const std::string&, bool) { return std::string(kAdvice); }};
  return Recipe{{Config{{site.root->Absolute("AGENTS.md")}, entry, true}}};
}

}  // namespace tandem::setup
