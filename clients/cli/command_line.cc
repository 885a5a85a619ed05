#include "clients/cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "clients/bridge/lsp_bridge.h"
#include "clients/bridge/mcp_bridge.h"
#include "clients/cli/advice.h"
#include "clients/cli/approve_command.h"
#include "clients/cli/attach_command.h"
#include "clients/cli/manual.h"
#include "clients/cli/patch_command.h"
#include "clients/cli/terminal.h"
#include "clients/cli/tool_command.h"
#include "clients/cli/trust_command.h"
#include "clients/find_root.h"
#include "clients/http/http_command.h"
#include "clients/launch/launcher.h"
#include "clients/launch/proxy.h"
#include "clients/setup/command.h"
#include "protocol/api/catalogue.h"
#include "protocol/api/schema.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Hidden commands and flags are left out.
CommandInfo Describe(const CLI::App& app) {
  CommandInfo info{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    if (option->get_positional())
      info.flags.push_back({option->get_name(true), option->get_description()});
    for (const std::string& name : option->get_lnames())
      info.flags.push_back(
          {"--" + name, option->get_description(), option->get_items_expected_max() > 0});
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) info.commands.push_back(Describe(*command));
  }
  return info;
}

// "tandem daemon stop".
std::string FullNameOf(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return parent == nullptr ? command.get_name() : FullNameOf(*parent) + ' ' + command.get_name();
}

// Those that grep and ripgrep share.
std::string ShortFlag(std::string_view tool, std::string_view flag) {
  if (tool != api::Grep::kSpec.name) return "";
  return flag == "ignore-case" ? "-i,"
         : flag == "word"      ? "-w,"
         : flag == "literal"   ? "-F,"
         : flag == "context"   ? "-C,"
                               : "";
}

Syntax SyntaxOf(const CLI::App& command) {
  Syntax syntax{command.get_name(), FullNameOf(command)};
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    if (!subcommand->get_group().empty()) syntax.commands.push_back(subcommand->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) syntax.positionals.push_back(option->get_name(true));
    std::ranges::copy(option->get_lnames(), std::back_inserter(syntax.flags));
  }
  return syntax;
}

class CommandLine {
 public:
  explicit CommandLine(DaemonMain daemon_main) {
    app_.add_option("--root", root_, "The workspace; by default, the git work tree around here")
        ->type_name("DIR");
    app_.add_flag("--json", json_, "Print JSON");
    app_.set_version_flag("--version", fmt::format("tandem {}", ProductVersion()));
    app_.require_subcommand(0, 1)->fallthrough();
    AddServers();
    for (const api::Operation& operation : api::Catalogue()) AddTool(operation);
    AddCall();
    AddApprove();
    Add(app_, "attach", "Tools", "Watch and type in a shell; Ctrl-] detaches",
        WithAddress([this](const Address& address, bool /*json*/) {
          return RunAttach(address, shell_id_);
        }))
        .add_option("ID", shell_id_, "The shell; it may be left out if there is only one");
    AddSetup();
    AddTrust();
    AddPatch();
    AddDaemon(daemon_main);
    AddManuals();
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& success) {
      if (app_.remaining_size() == 0 || &Chosen() != &app_) return app_.exit(success);
      return Fail(Error(ErrorCode::kInvalidInput, "{}", Explain(success)), false, kWrongUsage);
    } catch (const CLI::ParseError& error) {
      const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
      return Fail(Error(ErrorCode::kInvalidInput, "{}", Explain(error)), json, kWrongUsage);
    }
    const auto command = commands_.find(&Chosen());
    if (command != commands_.end()) return command->second();
    const CLI::App* parent = Chosen().get_parent();
    fmt::print(stderr, "{}", Chosen().help(parent == nullptr ? "" : FullNameOf(*parent)));
    return kWrongUsage;
  }

 private:
  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& group,
                std::string_view summary, std::function<int()> run) {
    CLI::App* command = parent.add_subcommand(name, std::string(summary))->group(group);
    commands_[command] = std::move(run);
    return *command;
  }

  void AddServers() {
    CLI::App& mcp = Add(app_, "mcp", "Servers", "Serve MCP on stdio, for an agent", [this] {
      mcp_.root_is_guess = root_.empty() && StartingFolder() == ".";
      return RunMcpBridge(ChosenRoot(), mcp_);
    });
    mcp.add_option("--name", mcp_.name, "The author shown in the history");
    // codebone has it.
    mcp.add_flag("--no-cache")->group("");
    AddToolChoice(mcp);

    CLI::App& http = Add(app_, "http", "Servers", "Serve MCP over HTTP on 127.0.0.1",
                         WithAddress([this](const Address& address, bool json) {
                           return RunHttp(address, http_, mcp_, json);
                         }));
    http.add_option("--port", http_.port, "3000 by default; 0 picks a free one")
        ->check(CLI::Range(0, UINT16_MAX));
    http.add_flag("--no-auth", http_.no_auth, "Ask for no token");
    http.add_option("--idle-seconds", http_.idle_seconds,
                    "When an unused session ends; 12 hours by default")
        ->check(CLI::Range(1, 1'000'000'000));
    AddToolChoice(http);

    CLI::App& lsp = Add(app_, "lsp", "Servers", "Serve LSP on stdio, for an editor", [this] {
      if (root_.empty()) return RunLspBridge(std::nullopt);
      const StatusOr<Root> root = ChosenRoot();
      return root.ok() ? RunLspBridge(*root) : Fail(root.status(), false);
    });
    lsp.add_flag("--stdio")->description("Accepted, since editors pass it");
    lsp.add_option("--clientProcessId")->group("");
  }

  void AddToolChoice(CLI::App& server) {
    server.add_flag("--read-only", mcp_.rights.read_only,
                    "Hide and refuse the tools that change files or run commands");
    server.add_flag("--no-shell", mcp_.rights.no_shell,
                    "Hide and refuse the tools that run commands");
    server
        .add_option_function<std::string>(
            "--tools", [this](const std::string& name) { mcp_.tools = ToolSetNamed(name); },
            "The set of tools to list")
        ->check(
            CLI::IsMember(std::vector<std::string>(kToolSetNames.begin(), kToolSetNames.end())));
  }

  void AddTool(const api::Operation& operation) {
    const std::string_view summary = operation.spec.summary;
    CLI::App& command = Add(
        app_, api::KebabCase(operation.spec.name), "Tools", summary.substr(0, summary.find('.')),
        [this, &operation] { return RunToolWithFlags(ChosenRoot(), operation, flags_, json_); });
    command.footer(std::string(summary));
    const std::unique_ptr<api::Form> form = operation.make_form();
    for (const api::Field& field : form->fields) {
      const std::string name(field.name);
      const std::string kebab = api::KebabCase(name);
      const std::string spelling = ShortFlag(operation.spec.name, kebab) + "--" + kebab;
      const auto keep = [this, name](const CLI::results_t& values) {
        flags_[name].insert(flags_[name].end(), values.begin(), values.end());
        return true;
      };
      std::string description(field.description);
      if (const auto* choice = std::get_if<api::Choice>(&field.slot)) {
        description +=
            ": " + Join(std::vector<std::string>(choice->names.begin(), choice->names.end()), ", ");
      }
      if (std::holds_alternative<api::Items>(field.slot)) description += ", as JSON";

      if (bool* const* flag = std::get_if<bool*>(&field.slot)) {
        command.add_flag_function(
            **flag ? fmt::format("{},!--no-{}", spelling, kebab) : spelling,
            [keep](int64_t count) { keep({count > 0 ? "true" : "false"}); }, description);
        continue;
      }
      command.add_option(spelling, keep, description)->type_name("VALUE")->take_all();
      if (field.positional) command.add_option(ToUpperSnake(kebab), keep, description);
    }
  }

  static std::string ToUpperSnake(std::string name) {
    for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
    return name;
  }

  void AddCall() {
    CLI::App& call = Add(app_, "call", "Tools", "Call a tool with JSON arguments", [this] {
      return RunToolWithJson(ChosenRoot(), tool_, tool_arguments_, json_);
    });
    call.add_option("TOOL", tool_, "Its name")->required();
    call.add_option("JSON", tool_arguments_, "Its arguments, or - for standard input");
  }

  std::function<int()> WithAddress(const std::function<int(const Address&, bool)>& run) {
    return [this, run] {
      const StatusOr<Root> root = ChosenRoot();
      const StatusOr<Address> address = root.ok() ? Address::Of(*root) : root.status();
      return address.ok() ? run(*address, json_) : Fail(address.status(), json_);
    };
  }

  void AddApprove() {
    CLI::App& approve =
        Add(app_, "approve", "Tools",
            "Show the edits and commands that wait for approval, and ask about each",
            WithAddress([this](const Address& address, bool json) {
              return RunApprove(address, approve_, json);
            }));
    approve.add_option("ID", approve_.id, "Only this one");
    CLI::Option* list = approve.add_flag("--list", approve_.list, "Show them, and answer none");
    CLI::Option* yes =
        approve.add_flag("--yes", approve_.yes, "Approve without asking")->excludes(list);
    approve.add_flag("--no", approve_.no, "Reject without asking")->excludes(list)->excludes(yes);
    approve.add_flag("--watch", approve_.watch, "Stay, and ask about each as it comes");
  }

  void AddSetup() {
    CLI::App& setup = Add(app_, "setup", "Set-up", "Connect your agents and editors to tandem",
                          [this] { return setup::Run(ChosenRoot(), setup_, json_); });
    setup.add_option("CLIENT", setup_.clients,
                     "By default, those that are installed: " + setup::ClientNames());
    setup.add_flag("--user", setup_.user, "Write your own configs, not the project's");
    setup.add_flag("--yes", setup_.yes, "Write without asking");
    setup.add_flag("--dry-run", setup_.dry_run, "Show the diff and write nothing");
    setup.add_flag("--revert", setup_.revert, "Take back what it wrote");
    setup.add_flag_function(
        "--shell,!--no-shell", [this](int64_t count) { setup_.shell = count > 0; },
        "Give agents the tools that run commands, or leave those out");
    setup.add_flag("--agents-md", setup_.agents_md, "Tell agents when to use tandem, in AGENTS.md");
  }

  void AddTrust() {
    CLI::App& trust =
        Add(app_, "trust", "Set-up", "Let this project's code and settings run programs",
            WithAddress([this](const Address& address, bool json) {
              return RunTrust(address, trust_, json);
            }));
    trust.add_flag("--yes", trust_.yes, "Trust it without asking");
    trust.add_flag("--revoke", trust_.revoke, "Stop trusting it");
  }

  void AddPatch() {
    using enum PatchOptions::Action;
    CLI::App& patch =
        *app_.add_subcommand("patch", "Keep up the patches that your settings declare")
             ->group("Set-up");
    const auto add = [&](const std::string& name, std::string_view summary,
                         PatchOptions::Action action) {
      Add(patch, name, "Commands", summary, [this, action] {
        return RunPatch({action, dry_run_}, json_);
      });
    };
    add("status", "Tell which are applied", kStatus);
    add("apply", "Apply the enabled ones, and revert the others", kApply);
    add("revert", "Revert them all", kRevert);
    patch.add_flag("--dry-run", dry_run_, "Show the diff and write nothing");
    // Its arguments are the client's, so RunCommandLine takes them before they are parsed.
    Add(app_, "launch", "Set-up",
        "Start the claude client, with its thinking shown and its extension patched",
        [] {
          return Fail(Error(ErrorCode::kInvalidInput, "launch must be the first argument"), false,
                      kWrongUsage);
        })
        .prefix_command();
    CLI::App& proxy = Add(app_, "proxy", "Set-up",
                          "Forward requests to the Messages API, asking for thinking summaries",
                          [this] { return launch::RunProxy(proxy_); });
    proxy.add_option("--port", proxy_.port, "On 127.0.0.1; 8788 by default, and 0 picks one");
    proxy.add_option("--upstream", proxy_.upstream, "The other end; by default, Anthropic's API");
  }

  void AddManuals() {
    const auto add = [&](const std::string& name, const std::string& group,
                         std::string_view summary,
                         const std::function<std::string()>& text) -> CLI::App& {
      return Add(app_, name, group, summary, [text] {
        Print(Trim(text()));
        return kDone;
      });
    };
    add("reference", "", "Print the reference page of the tools", api::ReferencePage);
    add("man", "", "Print the manual page", [this] { return ManualPage(Describe(app_)); });
    add("completion", "Set-up", "Print the completions for a shell",
        [this] { return Completions(Describe(app_), shell_); })
        .add_option("SHELL", shell_, "bash, zsh or fish")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  }

  void AddDaemon(DaemonMain daemon_main) {
    CLI::App& daemon =
        *app_.add_subcommand("daemon", "Start, stop or inspect the daemon")->group("Servers");
    const auto add = [&](const std::string& name, std::string_view summary,
                         const std::function<int(const Address&, bool)>& run) -> CLI::App& {
      return Add(daemon, name, "Commands", summary, WithAddress(run));
    };
    add("start", "Start it, if it is not running", DaemonStart);
    add("stop", "Stop it, and wait until it has exited", DaemonStop);
    add("status", "Tell whether it is running, and where its files are", DaemonStatus);
    add("log", "Print its log", DaemonLog);
    Add(daemon, "list", "Commands", "List the daemons of all workspaces",
        [this] { return DaemonList(json_); });
    add("run", "Run it in the foreground",
        [this, daemon_main](const Address& address, bool /*json*/) {
          return DaemonRun(address, spawned_, daemon_main);
        })
        .add_flag("--spawned", spawned_)
        ->group("");
  }

  CLI::App& Chosen() {
    CLI::App* command = &app_;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    return *command;
  }

  StatusOr<Root> ChosenRoot() const {
    if (!root_.empty()) return Root::Open(root_);
    ASSIGN_OR_RETURN(const UserLocations user, UserLocations::FromEnvironment());
    return FindRoot(StartingFolder(), user.home);
  }

  std::string Explain(const CLI::ParseError& error) {
    const std::vector<std::string> extras = app_.remaining(/*recurse=*/true);
    // The parser leaves the `--` that ends the flags among them.
    const auto extra = std::ranges::find_if(extras, [](auto& word) { return word != "--"; });
    if (extra == extras.end())
      return fmt::format("{}; see {} --help", error.what(), FullNameOf(Chosen()));
    return fmt::format("unexpected {}; {}", *extra, AdviceOnUnexpected(SyntaxOf(Chosen()), *extra));
  }

  CLI::App app_{"One live model of a workspace, for your editor (LSP) and your agents (MCP).",
                "tandem"};
  std::map<const CLI::App*, std::function<int()>> commands_;
  std::string root_;
  bool json_ = false;
  bool spawned_ = false;
  bool dry_run_ = false;
  McpOptions mcp_;
  HttpOptions http_;
  ApproveOptions approve_;
  setup::Options setup_;
  TrustOptions trust_;
  launch::ProxyOptions proxy_;
  FlagValues flags_;
  std::string shell_id_;
  std::string shell_;
  std::string tool_;
  std::string tool_arguments_ = "{}";
};

}  // namespace

int RunCommandLine(int argc, char** argv, DaemonMain daemon_main) {
  if (argc > 0 && NameOfFile(argv[0]) == launch::kLauncherName)
    return launch::Launch({argv + 1, argv + argc});
  if (argc > 1 && argv[1] == std::string_view("launch"))
    return launch::Launch({argv + 2, argv + argc});
  // `tandem help read` is `tandem read --help`.
  std::vector<char*> words(argv, argv + argc);
  std::string help = "--help";
  if (argc > 1 && argv[1] == std::string_view("help")) {
    words.erase(words.begin() + 1);
    words.push_back(help.data());
  }
  return CommandLine(daemon_main).Run(argc, words.data());
}

}  // namespace tandem
