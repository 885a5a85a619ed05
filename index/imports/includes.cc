// C and C++: #include.
#include <algorithm>
#include <map>

#include "index/imports/resolver.h"
#include "index/lookup/listing.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"

namespace tandem::imports {
namespace {

constexpr std::string_view kDatabase = "compile_commands.json";
constexpr std::string_view kSystemHeaders =
    "assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h float.h getopt.h inttypes.h "
    "limits.h locale.h malloc.h math.h memory.h netdb.h poll.h pthread.h sched.h setjmp.h signal.h "
    "stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h "
    "termios.h time.h unistd.h wchar.h windows.h ";

// The objects in a JSON list. A compilation database is too large to parse whole for each query.
std::vector<std::string_view> ObjectsIn(std::string_view json) {
  std::vector<std::string_view> objects;
  size_t start = 0;
  bool quoted = false;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '\\') {
      ++at;
    } else if (json[at] == '"') {
      quoted = !quoted;
    } else if (!quoted && json[at] == '{') {
      start = at;
    } else if (!quoted && json[at] == '}') {
      objects.push_back(json.substr(start, at + 1 - start));
    }
  }
  return objects;
}

std::vector<std::string> WordsOfCommand(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    if (c == '\\' && at + 1 < command.size()) {
      words.back() += command[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote != 0 || !IsSpace(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

class IncludeResolver : public Resolver {
 public:
  using Resolver::Resolver;

  Module Find(const std::string& from, std::string_view specifier) override {
    const bool is_angled = specifier.starts_with('<') && specifier.ends_with('>');
    if (is_angled) specifier = specifier.substr(1, specifier.size() - 2);
    const auto in = [&](std::string_view folder) {
      const std::optional<std::string> path = files().Follow(folder, specifier);
      return ModuleAt(path && files().HasFile(*path) ? path : std::nullopt);
    };
    if (Module module = in(ParentOf(from)); module.found() && !is_angled) return module;
    for (const std::string& folder : SearchPathOf(from)) {
      if (Module module = in(folder); module.found()) return module;
    }
    const bool is_system = IsAmong(specifier, kSystemHeaders) ||
                           (is_angled && specifier.find_first_of("./") == specifier.npos);
    for (const std::string& folder : FoldersUpFrom(ParentOf(from))) {
      for (const char* below : {"include", "include/uapi", "inc", "", "src"}) {
        if (is_system && below[0] != 'i') continue;
        if (Module module = in(JoinPath(folder, below)); module.found()) return module;
      }
    }
    if (is_system) return {.external = true};
    const std::vector<std::string> paths = files().EndingIn(specifier);
    if (paths.empty()) return {.external = is_angled};
    // `<sys/types.h>` and `<zlib.h>` have namesakes in many a port and shim.
    if (is_angled && specifier.starts_with("sys/")) return {};
    const auto is_offered = [&](const std::string& path) {
      return !is_angled || specifier.find('/') != specifier.npos ||
             NameOfFile(ParentOf(path)) == "include" || paths.size() == 1;
    };
    const std::optional<std::string> closest = ClosestTo(from, paths);
    return closest && is_offered(*closest) ? ModuleAt(closest) : Module();
  }

  std::string_view ContextOf(const std::string& from) override {
    return Commands().empty() ? ParentOf(from) : from;
  }

  Request RequestOf(const Outlined& file, const Import& import) override {
    const std::string& text = file.document->text();
    const bool is_angled = import.source.begin > 0 && text[import.source.begin - 1] == '<';
    const std::string header(import.source.In(text));
    return {is_angled ? "<" + header + ">" : header};
  }

  ModuleFinder::Clues CluesTo(const Outlined& file) override {
    return {.words = {std::string(NameOfFile(file.document->path()))}};
  }

 private:
  std::string_view DatabaseText() {
    std::vector<std::string> folders = {""};
    for (const Entry& entry : ListIgnoredFolder(files().search().snapshot(), "")) {
      const bool is_build = entry.path.find("build") != std::string::npos || entry.path == "out";
      if (!entry.is_folder || !is_build) continue;
      folders.push_back(entry.path);
      for (const char* kind : {"debug", "Debug", "release", "Release", "Default"}) {
        folders.push_back(JoinPath(entry.path, kind));
      }
    }
    for (const std::string& folder : folders) {
      const std::string_view text = files().TextOf(JoinPath(folder, kDatabase));
      if (!text.empty()) return text;
    }
    return {};
  }

  // Only a string with escapes, as Python's json writes for accents, is worth parsing.
  std::string MemberIn(std::string_view entry, std::string_view quoted_key) {
    const std::string_view raw = QuotedAfter(entry, quoted_key);
    if (raw.find('\\') == raw.npos) return std::string(raw);
    return Config::FromJson(fmt::format("\"{}\"", raw), files().search().stop()).text;
  }

  // Each source file's entry in the compilation database.
  const std::map<std::string, std::string_view>& Commands() {
    return commands_.Get([&] {
      std::map<std::string, std::string_view> commands;
      for (const std::string_view entry : ObjectsIn(DatabaseText())) {
        const auto path = From(MemberIn(entry, "\"directory\""), MemberIn(entry, "\"file\""));
        if (path) commands.emplace(*path, entry);
      }
      return commands;
    });
  }

  std::optional<std::string> From(std::string_view directory, std::string_view path) {
    return files().Follow("",
                          path.starts_with('/') ? std::string(path) : JoinPath(directory, path));
  }

  // A header has no command of its own, and borrows that of a neighbour.
  const std::vector<std::string>& SearchPathOf(const std::string& from) {
    const auto& commands = Commands();
    auto nearest = commands.lower_bound(from);
    if (nearest != commands.begin() &&
        (nearest == commands.end() ||
         ClosestTo(from, {{std::prev(nearest)->first, nearest->first}}) ==
             std::prev(nearest)->first) &&
        !commands.contains(from)) {
      --nearest;
    }
    if (nearest == commands.end()) return no_folders_;
    return search_paths_.Get(nearest->first, [&] { return SearchPathIn(nearest->second); });
  }

  std::vector<std::string> SearchPathIn(std::string_view entry) {
    const Config command = Config::FromJson(entry, files().search().stop());
    std::vector<std::string> words = command["arguments"].Strings();
    if (words.empty()) words = WordsOfCommand(command["command"].text);
    std::vector<std::string> folders;
    for (const std::string_view flag : {"-iquote", "-I", "-isystem", "-idirafter"}) {
      for (size_t i = 0; i < words.size(); ++i) {
        if (!words[i].starts_with(flag)) continue;
        const bool is_apart = words[i] == flag && i + 1 < words.size();
        const auto folder =
            From(command["directory"].text, is_apart ? words[i + 1] : words[i].substr(flag.size()));
        if (folder) folders.push_back(*folder);
      }
    }
    return folders;
  }

  const std::vector<std::string> no_folders_;
  Memo<std::map<std::string, std::string_view>> commands_;
  Memo<std::vector<std::string>> search_paths_;
};

}  // namespace

std::unique_ptr<Resolver> MakeIncludeResolver(ProjectFiles& files) {
  return std::make_unique<IncludeResolver>(files);
}

}  // namespace tandem::imports
