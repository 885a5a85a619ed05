// What tandem and a shell say to each other, apart from the terminal.
//
// The shell is an ordinary interactive one, so that a person can use it. A command goes in a file,
// and all that is typed is a short line that sources it. Before and after the command, and at each
// prompt, the shell writes a report to a FIFO and waits for an answer. That pause is what tells the
// command's output from the rest, with no marker in the output that a program could break or forge.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/base/file.h"
#include "shell/child.h"

namespace tandem::shell {

// The keys that clear the line and run what has been prepared.
inline constexpr std::string_view kTrigger = "\x05\x15 . \"$__t\"\r";

struct HookReport {
  enum class Moment { kBegin, kEnd, kPrompt };

  Moment moment;
  int status = 0;
  std::string folder;
};

// The files and FIFOs of one shell, in a private folder that goes with it.
class Hooks {
 public:
  // `program` is an absolute path, and its name tells bash and zsh from a POSIX shell.
  static StatusOr<std::unique_ptr<Hooks>> Create(const std::string& parent,
                                                 const std::string& program);
  ~Hooks();

  // How to start the shell. The first trigger sets it up, and is followed by a prompt's report.
  Program ProgramFor(Environment environment, const std::string& folder) const;

  // For the next trigger. `folder` is where to go first, unless it is empty.
  Status Prepare(std::string_view command, const std::string& folder);

  // Readable when there may be a report.
  int descriptor() const { return reports_.get(); }
  std::optional<HookReport> NextReport();
  // Lets the shell go on. It shows a prompt only once it has been told of a person.
  void Answer(HookReport::Moment moment, bool person_is_there);

 private:
  Hooks(std::string folder, std::string program)
      : folder_(std::move(folder)), program_(std::move(program)) {}

  const std::string folder_;
  const std::string program_;
  Descriptor reports_;
  Descriptor answers_;
  std::string unread_;
};

}  // namespace tandem::shell
