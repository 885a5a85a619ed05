#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

// From the most to the least permissive. kDestructive asks about such commands only.
enum class Policy { kAuto, kDestructive, kAsk, kDeny };

inline std::optional<Policy> PolicyNamed(std::string_view name) {
  if (name == "auto") return Policy::kAuto;
  if (name == "destructive") return Policy::kDestructive;
  if (name == "ask") return Policy::kAsk;
  return name == "deny" ? std::optional(Policy::kDeny) : std::nullopt;
}

// Something that waits for a person's yes: an edit, or anything else that can be shown as text.
struct Question {
  struct File {
    std::string path;
    // False if it is binary or too large to show, and then the texts are not set.
    bool has_texts = false;
    // Decoded; nothing where the file does not exist.
    std::optional<std::string> before;
    std::optional<std::string> after;
  };

  // "edit" or "command".
  std::string kind;
  // One line, safe to show anywhere: "agent wants to edit a.py (+1 -1): why".
  std::string summary;
  // All that is being agreed to, such as a diff.
  std::string detail;
  // A yes holds for a later question only if this is the same.
  std::string fingerprint;
  std::chrono::seconds timeout{0};
  // A private file that holds `detail` while the question is open.
  std::string detail_file;
  // For an editor that lays the question out itself.
  std::string author;
  std::string description;
  std::vector<File> files;
};

enum class Verdict { kYes, kNo, kCannotAsk };

// One way to put a question to a person. It calls `answer` at most once, on a later turn of the
// event loop, and returns the function that takes the question back.
using Prompter =
    std::function<std::function<void()>(const Question&, std::function<void(Verdict)> answer)>;

}  // namespace tandem
