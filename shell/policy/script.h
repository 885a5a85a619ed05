// The simple commands that a script holds, wherever they stand. Nothing is expanded or run.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::shell {

struct SimpleCommand {
  // Without their quotes. Expansions stay as they were written.
  std::vector<std::string> words;
  // Its heredocs and here-strings.
  std::string input;
  // The files to which its output is redirected.
  std::vector<std::string> outputs;
  // The commands before it in a pipeline are those from the first index up to the second.
  size_t upstream_begin = 0;
  size_t upstream_end = 0;
};

// By tree-sitter-bash. Where that fails or is not done by `deadline`, GuessCommands is added.
std::vector<SimpleCommand> CommandsIn(std::string_view script,
                                      std::chrono::steady_clock::time_point deadline);

// By punctuation alone, in linear time. It errs towards too many: a heredoc's lines are among them.
std::vector<SimpleCommand> GuessCommands(std::string_view script);

// A word without its quotes and escapes.
std::string Unquote(std::string_view word);

// With \n, \x41, \101 and the like replaced, as by $'...' and printf.
std::string Unescape(std::string_view text);

}  // namespace tandem::shell
