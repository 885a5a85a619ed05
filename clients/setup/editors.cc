// The editors whose configs are programs. Both have only the user's.
#include "clients/setup/recipes.h"
#include "protocol/base/environment.h"

namespace tandem::setup {
namespace {

constexpr std::string_view kNeovim =
    R"(-- A call of setup() in your own config comes first, and wins.
if vim.fn.exists(":Tandem") ~= 2 then
  vim.o.runtimepath = vim.o.runtimepath .. "," .. {}
  require("tandem").setup({{ cmd = {{ {}, "lsp" }} }})
end)";

constexpr std::string_view kEmacs = R"((defvar tandem-command '({} "lsp"))
;; lsp-mode runs tandem beside each usual server.
(with-eval-after-load 'lsp-mode
  (lsp-register-client
   (make-lsp-client :server-id 'tandem :add-on? t :activation-fn (lambda (&rest _) t)
                    :new-connection (lsp-stdio-connection tandem-command)
                    :initialization-options '(:companion t))))
;; Eglot runs one server for a buffer, so there tandem takes the usual one's place.
(defvar eglot-server-programs)
(defun tandem-eglot ()
  "Start Eglot with tandem as the server for this project and mode."
  (interactive)
  (require 'eglot)
  (let ((eglot-server-programs (list (cons major-mode tandem-command))))
    (call-interactively #'eglot))))";

std::string Escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// A string of Lua's or of Emacs Lisp's, for text without control characters.
std::string Quoted(std::string_view text) { return '"' + Escaped(text, "\"") + '"'; }

Recipe OfUser(std::vector<std::string> paths, std::string comment, const std::string& code,
              bool for_user) {
  const BlockEntry entry{{std::move(comment)}, [code](const std::string&, bool) { return code; }};
  Recipe recipe{{Config{std::move(paths), entry}}};
  if (!for_user) recipe.notes = {"It has no project config, so this is for all your projects."};
  return recipe;
}

}  // namespace

StatusOr<Recipe> ForNeovim(const Site& site, bool for_user) {
  const std::optional<std::string> plugin = site.Shipped("neovim", "clients/neovim");
  // 'runtimepath' is a list of wildcards, in which even a command is expanded.
  const std::string pattern = Escaped(plugin.value_or(""), R"(,'"[]{}$*?`~)");
  const std::string name = Variable("NVIM_APPNAME");
  Recipe recipe =
      OfUser({site.InConfigHome(JoinPath(name.empty() ? "nvim" : name, "plugin/tandem.lua"))}, "--",
             fmt::format(kNeovim, Quoted(pattern), Quoted(site.program)), for_user);
  if (!plugin) {
    recipe.obstacle = Error(ErrorCode::kPathNotFound,
                            "the plugin is not in {}/share/tandem/neovim; install tandem again",
                            ParentOf(ParentOf(site.program)));
  } else if (plugin->find('`') != std::string::npos) {
    // What the pattern expands to is expanded again, without its escapes.
    recipe.obstacle =
        Error(ErrorCode::kInvalidInput,
              "it would run what is between backticks in {}; install tandem elsewhere", *plugin);
  }
  return recipe;
}

StatusOr<Recipe> ForEmacs(const Site& site, bool for_user) {
  const auto at_home = [&](std::string_view path) { return JoinPath(site.user.home, path); };
  // In the order in which Emacs looks.
  const bool uses_xdg = !Exists(at_home(".emacs.d")) && Exists(site.InConfigHome("emacs"));
  Recipe recipe =
      OfUser({at_home(".emacs.el"), at_home(".emacs"),
              uses_xdg ? site.InConfigHome("emacs/init.el") : at_home(".emacs.d/init.el")},
             ";;", fmt::format(kEmacs, Quoted(site.program)), for_user);
  recipe.notes.emplace_back(
      "lsp-mode starts tandem beside your usual server. With Eglot, use M-x tandem-eglot.");
  return recipe;
}

}  // namespace tandem::setup
