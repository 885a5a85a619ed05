#include "shell/policy/destructive.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::shell {
namespace {

using Reason = std::optional<std::string>;

std::string Shown(std::string_view word) { return EscapeControls(Abbreviate(word, 80)); }

Reason Removal(std::string_view program, const Options& options) {
  if (options.Has("help version")) return {};
  if (options.Has("r R recursive")) return fmt::format("{} -r removes recursively", program);
  if (options.Has("f force")) return fmt::format("{} -f removes by force", program);
  return {};
}

Reason Git(Words words) {
  if (words.empty()) return {};
  const std::string_view action = words[0];
  const Options options(words.subspan(1), action == "clean"  ? "e exclude"
                                          : action == "push" ? "o push-option repo"
                                                             : "");
  if (action == "reset" && options.Has("hard")) {
    if (options.Has("help")) return {};
    return "git reset --hard discards uncommitted changes";
  }
  if (options.Has("h help n dry-run")) return {};
  if (action == "rm" && !options.Has("cached")) return Removal("git rm", options);
  if (action == "clean" && options.Has("f force")) return "git clean -f removes untracked files";
  const auto is_forced = [](std::string_view ref) { return ref.starts_with('+'); };
  if (action == "push" && (options.Has("f force-with-lease mirror") ||
                           std::ranges::any_of(options.operands(), is_forced))) {
    return "a forced git push overwrites the remote's history";
  }
  return {};
}

Reason Dd(Words arguments) {
  static const re2::LazyRE2 kHarmless = {
      R"(of=/+dev/+(null|zero|full|u?random|std(out|err)|tty|(fd|pts|shm)/.*))"};
  static const re2::LazyRE2 kDevice = {R"(of=/+dev/.+)"};
  for (const std::string& word : arguments) {
    if (RE2::FullMatch(word, *kDevice) && !RE2::FullMatch(word, *kHarmless)) {
      return fmt::format("dd overwrites the device {}", Shown(word.substr(3)));
    }
  }
  return {};
}

bool PartedOnlyLooks(Words arguments) {
  const Options options(arguments, "a align");
  const std::vector<std::string_view>& words = options.operands();
  if (options.Has("l list v")) return true;
  // After the device, either commands or a dialogue.
  return words.size() > 1 && std::all_of(words.begin() + 1, words.end(), [](std::string_view word) {
           return IsAmong(word, "print p free all list devices unit s B kB MB GB MiB GiB % help");
         });
}

// Each option of these programs is a command of its own, so one that looks excuses no other.
bool HasOnly(Words arguments, std::string_view looking) {
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  return std::ranges::any_of(arguments, is_option) &&
         std::ranges::all_of(arguments, [&](const std::string& word) {
           return !is_option(word) || IsAmong(word.substr(0, word.find('=')), looking);
         });
}

bool Partitions(std::string_view program, Words arguments) {
  const Options options(arguments, "o t");
  if (program == "fdisk") return !options.Has("l x s list-details getsz");
  if (program == "gdisk") return !options.Has("l");
  if (program == "sfdisk") {
    return !options.Has("l d J s F g n v list-free dump json show-size verify no-act");
  }
  if (program == "sgdisk") return !HasOnly(arguments, "-p --print -i --info -v --verify -L");
  if (program == "parted") return !PartedOnlyLooks(arguments);
  return IsAmong(program, "cfdisk cgdisk gparted");
}

Reason DiskTool(std::string_view program, Words arguments) {
  const auto asks_about = [](const std::string& word) {
    return IsAmong(word, "--help -h --version");
  };
  if (std::ranges::any_of(arguments, asks_about)) return {};
  if (arguments.size() == 1 && arguments[0] == "-V") return {};
  if (program.starts_with("mkfs.") || IsAmong(program, "mkfs mke2fs mkswap mkdosfs mkntfs")) {
    return fmt::format("{} formats a device", Shown(program));
  }
  if (program == "shred") return "shred overwrites files for good";
  if (program == "blkdiscard") return "blkdiscard erases a device";
  if (program == "wipefs") {
    const Options options(arguments, "t O");
    if (!options.Has("a all o offset") || options.Has("n no-act")) return {};
    return "wipefs erases a device's signatures";
  }
  if (Partitions(program, arguments)) return fmt::format("{} changes partitions", program);
  return {};
}

}  // namespace

Words AfterGitOptions(Words arguments) {
  const Options options(arguments, "C c git-dir work-tree namespace config-env attr-source",
                        Options::Order::kFirst);
  return options.Has("h help version") ? Words() : options.rest();
}

Reason WhatWritingDestroys(std::string_view path) {
  static const re2::LazyRE2 kDisk = {
      R"(/+dev/+((s|h|v|xv)d[a-z$]|(nvme|mmcblk|loop|md|nbd|dm-|r?disk)[\d$]|(mapper|disk|md|block)/).*)"};
  if (!path.starts_with('/') || !RE2::FullMatch(path, *kDisk)) return {};
  return fmt::format("it overwrites the device {}", Shown(path));
}

Reason WhatItDestroys(std::string_view program, Words arguments) {
  if (program == "rm") return Removal(program, Options(arguments, ""));
  if (program == "git") return Git(AfterGitOptions(arguments));
  if (program == "dd") return Dd(arguments);
  if (program == "cp" && !arguments.empty()) return WhatWritingDestroys(arguments.back());
  if (program == "tee") {
    for (const std::string& path : arguments) {
      if (Reason reason = WhatWritingDestroys(path)) return reason;
    }
  }
  return DiskTool(program, arguments);
}

}  // namespace tandem::shell
