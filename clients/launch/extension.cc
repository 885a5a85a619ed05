#include "clients/launch/extension.h"

#include <re2/re2.h>
#include <unistd.h>

#include "protocol/base/glob_paths.h"
#include "protocol/base/path.h"

namespace tandem::launch {
namespace {

constexpr std::string_view kFolderPrefix = "anthropic.claude-code-";
constexpr std::string_view kName = R"(([A-Za-z_$][\w$]*))";
// How far before the guard its component names its parameters.
constexpr size_t kLongestComponentHead = 1000;

std::string WithNames(std::string_view pattern) {
  return fmt::format(fmt::runtime(pattern), kName);
}

// The icon is hidden while no usage is known, and while over half the window is free. Its marker is
// the one that other launchers use, and keeps the two minified names.
Status ShowContextIcon(std::string& text) {
  static const RE2 kGuard(WithNames(R"(if\({0}===0\)return null;if\({0}>=50\)return null\}})"));
  re2::StringPiece rest(text);
  if (!RE2::FindAndConsume(&rest, kGuard))
    return Error(ErrorCode::kNoMatch, "its anchor is not in the file");
  if (RE2::PartialMatch(rest, kGuard))
    return Error(ErrorCode::kAmbiguousMatch, "its anchor is in the file more than once");
  RE2::Replace(&text, kGuard, R"(if(\2>=101)return null}/*ccwa-context-icon:\1:\2*/)");
  return OkStatus();
}

Status HideContextIcon(std::string& text) {
  if (text.find("/*ccwa-context-icon") == std::string::npos) return OkStatus();
  static const RE2 kCurrent(
      WithNames(R"(if\({0}>=101\)return null\}}/\*ccwa-context-icon:{0}:{0}\*/)"));
  // The older markers have no names. One form kept the first guard, and one dropped it.
  static const RE2 kGuarded(
      WithNames(R"(if\({0}===0\)return null;if\({0}>=101\)return null\}}/\*ccwa-context-icon\*/)"));
  static const RE2 kBare(WithNames(R"((if\({0}>=101\)return null\}}/\*ccwa-context-icon\*/))"));
  static const RE2 kWindow(WithNames(R"((?s).*contextWindow:{0}[,}}])"));
  std::string undone = text;
  RE2::GlobalReplace(&undone, kCurrent, R"(if(\2===0)return null;if(\3>=50)return null})");
  RE2::GlobalReplace(&undone, kGuarded, R"(if(\1===0)return null;if(\2>=50)return null})");
  re2::StringPiece whole;
  for (std::string remaining; RE2::PartialMatch(undone, kBare, &whole, &remaining);) {
    const size_t at = whole.data() - undone.data();
    const size_t from = at - std::min(at, kLongestComponentHead);
    // That form was written for a build in which the two were t and c.
    std::string window = remaining == "c" ? "t" : "";
    RE2::PartialMatch(undone.substr(from, at - from), kWindow, &window);
    if (window.empty()) break;
    undone.replace(at, whole.size(),
                   fmt::format("if({}===0)return null;if({}>=50)return null}}", window, remaining));
  }
  if (undone.find("/*ccwa-context-icon") != std::string::npos)
    return Error(ErrorCode::kConflict,
                 "its marker is in a form that cannot be undone, and is left as it is");
  text = std::move(undone);
  return OkStatus();
}

editing::Feature ThinkingFeature(bool enabled) {
  editing::Feature feature = *editing::InPlaceFeature(
      "thinking",
      WithNames(
          R"(if\({0}\.type!=="disabled"&&{0}\.display\){0}\.push\("--thinking-display",{0}\.display\))"),
      R"(if(\1.type!=="disabled")\3.push("--thinking-display",\4.display||"summarized"))",
      {"/*", "*/"});
  feature.enabled = enabled;
  return feature;
}

}  // namespace

std::vector<std::string> FindExtensions(const UserLocations& user,
                                        const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::string real = RealPath(path).value_or("");
    for (const std::string& spelling : {path, real}) {
      for (std::string_view above = spelling; above.starts_with('/'); above = ParentOf(above)) {
        if (NameOfFile(above).starts_with(kFolderPrefix)) return {std::string(above)};
      }
    }
  }
  std::vector<std::string> folders;
  for (const char* editor : {".vscode", ".vscode-server", ".vscode-insiders"}) {
    for (std::string& folder :
         GlobPaths(user.home, fmt::format("{}/extensions/{}*", editor, kFolderPrefix)))
      folders.push_back(std::move(folder));
  }
  return folders;
}

std::string MdCopyPayload(const UserLocations& user, std::string_view extension) {
  return JoinPath(ParentOf(user.settings), fmt::format("md-copy.{}", extension));
}

std::vector<editing::ManagedFile> FilesOfExtension(const std::string& folder,
                                                   const UserLocations& user,
                                                   BuiltInFeatures wanted) {
  std::vector<editing::ManagedFile> files;
  const auto add = [&](std::string_view name, editing::Feature feature) {
    const std::string path = JoinPath(folder, name);
    if (feature.enabled || access(path.c_str(), F_OK) == 0)
      AddFeature(files, path, std::move(feature), kExtensionSnapshot);
  };
  add("webview/index.js", {"context-icon", wanted.context_icon, ShowContextIcon, HideContextIcon});
  for (const std::string_view extension : {"js", "css"}) {
    const StatusOr<std::string> payload =
        wanted.md_copy ? ReadPayload(MdCopyPayload(user, extension)) : "";
    if (!payload.ok() && CodeOf(payload.status()) == ErrorCode::kPathNotFound) continue;
    editing::Feature block = editing::BlockFeature("md-copy", "/* cc-md-copy v1 */",
                                                   "/* /cc-md-copy v1 */", payload.value_or(""));
    block.enabled = wanted.md_copy;
    if (!payload.ok())
      block.apply = [failure = payload.status()](std::string& /*text*/) { return failure; };
    add(fmt::format("webview/index.{}", extension), std::move(block));
  }
  add("extension.js", ThinkingFeature(wanted.thinking));
  return files;
}

std::vector<editing::ManagedFile> ExtensionsUnpatched(const UserLocations& user) {
  std::vector<editing::ManagedFile> all;
  for (const std::string& folder : FindExtensions(user, {})) {
    for (editing::ManagedFile& file : FilesOfExtension(folder, user, {}))
      all.push_back(std::move(file));
    for (DeclaredPatch& patch : LoadDeclaredPatches(user).value_or(std::vector<DeclaredPatch>())) {
      patch.feature.enabled = false;
      const std::string path = JoinPath(folder, patch.file);
      if (patch.in_extension && access(path.c_str(), F_OK) == 0)
        AddFeature(all, path, patch.feature, kExtensionSnapshot);
    }
  }
  return all;
}

}  // namespace tandem::launch
