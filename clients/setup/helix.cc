// Helix has no way to add to a language's servers: a later list replaces the earlier one. So each
// list is written out again, with tandem at its end.
#include <sstream>

#include "clients/setup/recipes.h"
#include "clients/setup/toml_text.h"
#include "editing/managed/user_files.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"

namespace tandem::setup {
namespace {

// Those of Helix 25.07.
constexpr std::pair<std::string_view, std::string_view> kUsualServers[] = {
    {"bash", "bash-language-server"},
    {"c", "clangd"},
    {"c-sharp", "omnisharp"},
    {"cpp", "clangd"},
    {"go", "gopls golangci-lint-lsp"},
    {"java", "jdtls"},
    {"javascript", "typescript-language-server"},
    {"json", "vscode-json-language-server"},
    {"jsx", "typescript-language-server"},
    {"kotlin", "kotlin-language-server"},
    {"lua", "lua-language-server"},
    {"markdown", "marksman markdown-oxide"},
    {"php", "intelephense"},
    {"python", "ty ruff jedi pylsp"},
    {"ruby", "ruby-lsp solargraph"},
    {"rust", "rust-analyzer"},
    {"swift", "sourcekit-lsp"},
    {"toml", "taplo tombi"},
    {"tsx", "typescript-language-server"},
    {"typescript", "typescript-language-server"},
    {"yaml", "yaml-language-server ansible-language-server"},
};

// For each language, its servers as TOML values.
using Servers = std::map<std::string, std::vector<std::string>>;

std::string TomlOf(const toml::node& server) {
  if (const auto name = server.value<std::string>()) return TomlString(*name);
  std::ostringstream text;
  text << toml::toml_formatter(server);
  return text.str();
}

void TakeListsOf(const std::string& config, Servers& servers) {
  const toml::table table = ParseToml(config).value_or(toml::table());
  const toml::array* languages = table["language"].as_array();
  if (languages == nullptr) return;
  for (const toml::node& language : *languages) {
    const auto name = language.at_path("name").value<std::string>();
    const toml::array* list = language.at_path("language-servers").as_array();
    if (!name || list == nullptr) continue;
    servers[*name].clear();
    for (const toml::node& server : *list) {
      if (server.value<std::string>() != "tandem") servers[*name].push_back(TomlOf(server));
    }
  }
}

std::string Tables(const std::string& command, std::initializer_list<std::string> configs) {
  Servers servers;
  for (const auto& [language, names] : kUsualServers) {
    for (const std::string_view name : Split(names, ' '))
      servers[std::string(language)].push_back(TomlString(name));
  }
  for (const std::string& config : configs) TakeListsOf(config, servers);
  std::string text = fmt::format(
      "# These lists replace earlier ones. After you change one of those, run tandem setup again.\n"
      "[language-server.tandem]\ncommand = {}\nargs = [\"lsp\"]\nconfig = {{ companion = true }}",
      TomlString(command));
  for (auto& [language, list] : servers) {
    list.emplace_back("\"tandem\"");
    text += fmt::format("\n[[language]]\nname = {}\nlanguage-servers = [{}]", TomlString(language),
                        Join(list, ", "));
  }
  return text;
}

}  // namespace

StatusOr<Recipe> ForHelix(const Site& site, bool for_user) {
  const std::string of_user = site.InConfigHome("helix/languages.toml");
  const StatusOr<editing::FileChange> file = editing::ReadUserFile(of_user);
  const std::string inherited =
      Decode(!for_user && file.ok() ? file->before.value_or("") : "").value_or(DecodedText()).text;
  const auto tables = [inherited, command = site.Command(!for_user)](const std::string& rest,
                                                                     bool) {
    return Tables(command, {inherited, rest});
  };
  ASSIGN_OR_RETURN(Config config, ConfigAt(site, for_user, ".helix/languages.toml", of_user,
                                           BlockEntry{{"#"}, tables, "language-server.tandem"}));
  return Recipe{{std::move(config)}};
}

}  // namespace tandem::setup
