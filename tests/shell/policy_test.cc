// These commands are only classified. Nothing here runs one.
#include "shell/policy/policy.h"

#include <gmock/gmock.h>

namespace tandem::shell {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

void ExpectAsked(std::string_view why, std::initializer_list<std::string> commands) {
  for (const std::string& command : commands) {
    EXPECT_THAT(WhyDestructive(command), Optional(HasSubstr(why))) << command.substr(0, 200);
  }
}

void ExpectHarmless(std::initializer_list<std::string> commands) {
  for (const std::string& command : commands) {
    EXPECT_EQ(WhyDestructive(command), std::nullopt) << command.substr(0, 200);
  }
}

std::string Repeat(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

constexpr std::string_view kRecursive = "rm -r removes recursively";

TEST(Policy, AsksAboutRecursiveOrForcedRemoval) {
  ExpectAsked(kRecursive, {"rm -rf d", "rm -fr d", "rm -Rf d", "rm -r d", "rm -v -r d", "rm d -r",
                           "rm --recursive d", "rm --rec d", "rm -r -- d", "rm -r -- --help",
                           "git rm -r d", "rm -rf d && echo ok"});
  ExpectAsked("by force", {"rm -f a", "rm --force a", "rm a --f", "git rm -f a"});
  ExpectHarmless({"rm a", "rm a b", "rm -i a", "rm -v a", "rm -- -rf", "rm ./-rf", "rm --help",
                  "rm -rf --help", "rmdir d", "git rm a", "git rm -rf --cached d", "git rm -rn d",
                  "docker run --rm -f x", "npm rm -f x", "", " ", "true"});
}

TEST(Policy, SeesThroughSpelling) {
  ExpectAsked(kRecursive,
              {R"(\rm -rf d)", "'rm' -rf d", R"("rm" "-rf" d)", "r''m -r'f' d", R"(r\m -rf d)",
               "/bin/rm -rf d", "$'rm' -rf d", R"($'\x72\155' -r d)", "A=1 B='x y' rm -rf d",
               "rm \\\n -rf d", "r\\\nm -rf d", "$SUDO rm -rf d", "\"$BIN\"/rm -rf d",
               "rm >log -rf d", ">log rm -rf d", "rm d 2>&1 -r", "true && rm d 2>/dev/null -r",
               "rm 2>&- -r d", "echo a\n\\rm -rf d"});
}

TEST(Policy, SeesThroughSyntax) {
  ExpectAsked(kRecursive, {"a; rm -r d",
                           "a || rm -r d",
                           "a & rm -r d",
                           "a | rm -r d",
                           "a\nrm -r d",
                           "(cd x && rm -r d)",
                           "{ rm -r d; }",
                           "! rm -r d",
                           "if a; then b; else rm -r d; fi",
                           "for d in *; do rm -r \"$d\"; done",
                           "while read d; do rm -r $d; done < list",
                           "case a in a) rm -r d;; esac",
                           "f() { rm -r d; }",
                           "function f { rm -r d; }",
                           "echo $(rm -r d)",
                           "echo \"a $(rm -r d)\"",
                           "echo `rm -r d`",
                           "x=$(rm -r d)",
                           "export x=$(rm -r d)",
                           "diff <(rm -r d) b",
                           "echo ${x:-$(rm -r d)}",
                           "echo ${x:-`rm -r d`}",
                           "echo ${x#$(rm -r d)}",
                           "[[ -n $(rm -r d) ]]",
                           "echo > $(rm -r d)",
                           "time { rm -r d; }",
                           "time (rm -r d)",
                           "coproc rm -r d",
                           "echo `echo \\`rm -r d\\``",
                           "cat <<E\n$(rm -r d)\nE",
                           "cat <<E\n  $(rm -r d)\nE",
                           "cat <<E\n`rm -r d`\nE",
                           "cat <<E && rm -r d\nx\nE",
                           "cat <<E\nit's\nE\nrm -r d",
                           "a | b | c\nrm -r d > log",
                           "echo a#b; rm -r d"});
}

TEST(Policy, SeesThroughWrappers) {
  ExpectAsked(kRecursive, {"sudo rm -r d",
                           "sudo -u root -E rm -r d",
                           "sudo --user root -- rm -r d",
                           "sudo -uroot A=1 rm -r d",
                           "doas -u a rm -r d",
                           "env -i -u A B=1 rm -r d",
                           "env - rm -r d",
                           "env -S 'rm -r d'",
                           "nice -n 5 rm -r d",
                           "nice -5 rm -r d",
                           "nohup rm -r d &",
                           "time -p rm -r d",
                           "/usr/bin/time -f %e rm -r d",
                           "timeout -s KILL 5 rm -r d",
                           "command -p rm -r d",
                           "exec -a x rm -r d",
                           "ls | xargs rm -r",
                           "xargs -0 -n 1 -I {} rm -r {}",
                           "xargs -I{} -P4 rm -r {}",
                           "xargs -i rm -r {}",
                           "stdbuf -o L rm -r d",
                           "flock f rm -r d",
                           "flock f -c 'rm -r d'",
                           "busybox rm -r d",
                           "sudo env A=1 nice xargs rm -r",
                           R"(find . -exec rm -r {} \;)",
                           "find . -exec ls {} + -execdir rm -r {} +",
                           "watch -n 1 'rm -r d'",
                           "parallel -j 2 rm -r ::: a b",
                           "ssh -p 22 host rm -r d",
                           "su - root -c 'rm -r d'",
                           "trap 'rm -r d' EXIT"});
  ExpectHarmless({"command -v rm -r", "sudo -l rm -r d", "sudo -u rm ls -r", "sudo echo rm -r d",
                  "xargs echo rm -r", "xargs -r rm", "timeout 5 ls -r", "env", "sudo", "timeout",
                  "xargs -I", "time rm a", "env grep -S 'rm -r d'", "find -exec", "trap - EXIT"});
}

TEST(Policy, SeesIntoScriptsGivenToAShell) {
  ExpectAsked(kRecursive, {"sh -c 'rm -r d'",
                           "bash -lc \"cd x; rm -r $d\"",
                           "bash -euo pipefail -c 'rm -r d'",
                           "bash +e -c 'rm -r d'",
                           "zsh -c -- 'rm -r d'",
                           R"(sh -c "sh -c \"rm -r d\"")",
                           "eval rm -r d",
                           "eval 'a; rm -r d'",
                           R"(find . -exec sh -c 'rm -r "$1"' _ {} \;)",
                           "xargs sh -c 'rm -r \"$@\"' _",
                           "sh <<E\nrm -r d\nE",
                           "sudo bash -s <<'E'\na\nrm -r d\nE\n",
                           "bash <<-E\n\trm -r d\n\tE",
                           "a && sh <<E\nrm -r d\nE",
                           "bash <<< 'rm -r d'",
                           "echo 'rm -r d' | sh",
                           "echo rm -r d | tee log | sudo bash",
                           R"(echo -e 'a\nrm -r d' | sh)",
                           R"(printf '%s\n' a 'rm -r d' | sh)",
                           R"(printf 'rm -r %s\n' d | sh -)",
                           "cat <<E | sh\nrm -r d\nE",
                           "cat <<E | tee log | sh\nrm -r d\nE",
                           "{ echo a; echo rm -r d; } | sh",
                           "ssh host <<E\nrm -r d\nE"});
  ExpectHarmless({"sh -c 'echo rm -r d'", "sh -c ls 'rm -r d'", "sh -n -c 'rm -r d'", "sh -c",
                  "echo 'rm -r d' | sh count.sh", "echo 'rm -r d'; sh", "echo rm -r d | cat",
                  "sh <<E\necho rm -r d\nE"});
}

TEST(Policy, LeavesMentionsAlone) {
  ExpectHarmless({"echo rm -rf x",
                  "man fdisk",
                  "which mkfs",
                  "grep 'rm -rf' a",
                  "# rm -rf d",
                  "ls # ; rm -rf d",
                  "echo 'a; rm -rf d'",
                  "echo '$(rm -rf d)'",
                  R"x(echo "\$(rm -rf d)")x",
                  "git commit -m \"rm -rf\"",
                  "git commit -m 'a\nrm -rf d'",
                  "git log --grep 'reset --hard'",
                  "cat <<E\nrm -rf d\nE",
                  "cat > clean.sh <<'E'\nrm -rf $(ls) `rm -rf d`\nE\n",
                  "cat <<E > clean.sh\nrm -rf $d $(date)\nE\nchmod +x clean.sh",
                  "git commit -m \"$(cat <<'E'\nDon't\n\nrm -rf d\nE\n)\"",
                  "python3 - <<E\nshred = 1\nE",
                  "x='rm -rf d'",
                  "a=(rm -rf d)",
                  "ls -rf",
                  "echo 'unclosed; rm -rf d"});
}

TEST(Policy, AsksAboutGit) {
  ExpectAsked("git reset --hard", {"git reset --hard", "git reset HEAD~ --hard", "git reset --har",
                                   "git -C d -c a=b --no-pager reset --hard",
                                   "git --git-dir x --work-tree=y reset -q --hard",
                                   "git submodule foreach --recursive 'git reset --hard'"});
  ExpectAsked("git clean", {"git clean -f", "git clean -fdx", "git clean -xd --force",
                            "git clean -f -e -n", "git clean -fenode"});
  ExpectAsked("git push", {"git push -f", "git push origin main --force", "git push -uf o b",
                           "git push --force-with-lease", "git push --force-with-lease=a:b",
                           "git push o +main", "git push --mirror"});
  ExpectHarmless({"git", "git reset", "git reset --soft HEAD~", "git reset -- --hard",
                  "git reset --hard --help", "git help reset --hard", "git clean -n",
                  "git clean -fdn", "git clean -f --dry-run", "git push", "git push -u origin a+b",
                  "git push --follow-tags", "git push -nf", "git push -o +x",
                  "git push --force-if-includes", "git add -f a", "git -C reset status --hard",
                  "git submodule update -f"});
}

TEST(Policy, AsksAboutFindThatRemoves) {
  ExpectAsked("all that it finds", {"find . -delete", R"(find . \( -name a -o -name b \) -delete)",
                                    "find . -name '*.o' -exec rm {} +"});
  ExpectHarmless({"find . -name -delete", R"(find . -exec echo -delete \;)", "find . -print"});
}

TEST(Policy, AsksAboutDevices) {
  ExpectAsked("the device /dev/",
              {"dd if=a of=/dev/sda", "dd of='/dev/vg/root' if=a", "cat a > /dev/sda1",
               "a >> /dev/nvme0n1", "> /dev/mapper/root", "{ a; } &>/dev/vda",
               "a | sudo tee /dev/mmcblk0", "cp a.iso /dev/sdb", "cat <<E > /dev/sda\nx\nE"});
  ExpectAsked("formats", {"mkfs /dev/a", "sudo /sbin/mkfs.ext4 -F a", "mkswap a", "mkfs -V a"});
  ExpectAsked("partitions", {"fdisk /dev/a", "sfdisk /dev/a < b", "parted /dev/a", "gdisk /dev/a",
                             "parted -s /dev/a print rm 1", "sgdisk -p -Z /dev/a", "cfdisk"});
  ExpectAsked("wipefs", {"wipefs -a /dev/a", "wipefs --offset 1 /dev/a"});
  ExpectAsked("shred", {"shred -u a"});
  ExpectHarmless({"dd if=/dev/sda of=a",
                  "dd if=a of=/dev/null",
                  "dd of=/dev/shm/a",
                  "a >/dev/null",
                  "a > /dev/stderr",
                  "a >/dev/tty",
                  "cat < /dev/sda",
                  "cp /dev/sda a",
                  "fdisk -l",
                  "sudo fdisk --list /dev/a",
                  "parted -l",
                  "parted /dev/a unit s print",
                  "sfdisk -d /dev/a",
                  "sgdisk -p /dev/a",
                  "wipefs /dev/a",
                  "wipefs -an /dev/a",
                  "mkfs --help",
                  "mkfs.ext4 -V",
                  "shred --version",
                  "mkfifo a"});
}

TEST(Policy, MissesNothingWhereTheGrammarFails) {
  ExpectAsked(kRecursive,
              {"cat <<A <<B\nit's\nA\nb\nB\nrm -r d", "cat <<E; rm -r d\nx\nE",
               "for d (a b) rm -r $d", "for d (a b) { rm -r $d }", "rm -r **/*(.om[1])",
               "repeat 2 rm -r d", "echo ${(f)x}; sudo rm -r d", "{ a } always { rm -r d }",
               "if [[ a ]] { rm -r d }", "=rm -r d", "noglob rm -r d", "a &! rm -r d",
               "exec 3<>f; rm -r d", "rm -r d\necho 'unclosed", "echo ${(f)x} \"$(rm -r d)\"",
               "echo ${(f)x}; echo 'rm -r d' | sh", "for d in a; do rm -r $d", "sh <<E\nrm -r d",
               "time for d in a; do rm -r $d; done"});
  ExpectHarmless({"echo ${(f)x} 'a; rm -r d' # ; rm -r d", "ls *(.) | grep 'rm -rf'", ")", "\\"});
}

TEST(Policy, IsBoundedOnHugeInput) {
  ExpectAsked(kRecursive, {Repeat("a && ", 20'000) + "rm -r d",
                           Repeat("$(", 20'000) + "rm -r d" + Repeat(")", 20'000),
                           Repeat("'a' ) ( ", 20'000) + "; rm -r d",
                           "cat <<E\n" + Repeat("$a ", 100'000) + "\nE\nrm -r d"});
  ExpectAsked("to be checked", {Repeat("eval ", 100) + "true", Repeat("sudo ", 100'000) + "true",
                                Repeat("a", 17 << 20)});
  ExpectHarmless(
      {Repeat("echo a\n", 100'000), "cat <<'E'\n" + Repeat("some text\n", 100'000) + "E"});
}

TEST(Policy, TakesAnyBytes) {
  ExpectAsked(kRecursive, {std::string("a \0 )\nrm -r d", 13), "\xff\xfe (\nrm -r d",
                           "echo {\U0010ffff..1}; rm -r d"});
  // The grammar keeps the open heredocs' delimiters in a kilobyte.
  for (int count = 90; count < 130; ++count) {
    ExpectAsked(kRecursive,
                {"cat" + Repeat(" <<AB", count) + "\n" + Repeat("AB\n", count) + "rm -r d",
                 Repeat("cat <<A | ", count) + "a\nrm -r d"});
  }
  for (int size = 1000; size < 1030; ++size) {
    ExpectAsked(kRecursive, {"sh <<" + Repeat("E", size) + "\nrm -r d\n" + Repeat("E", size)});
  }
}

TEST(Policy, ShowsNoControlCharacters) {
  EXPECT_THAT(WhyDestructive("dd of=$'/dev/a\\033[2J'"),
              Optional(::testing::Not(HasSubstr("\033"))));
}

}  // namespace
}  // namespace tandem::shell
