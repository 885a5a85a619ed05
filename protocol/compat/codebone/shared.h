// The arguments and fields that several of codebone's tools have.
#pragma once

#include <span>

#include "protocol/compat/codebone/envelope.h"

namespace tandem::compat::codebone {

// codebone walks the tree for each call, within these limits. tandem has an index, so only
// `ignore` has an effect.
struct Walk {
  void Declare(api::Fields& fields);
  // One of `ignore` may be several, with commas between them.
  std::vector<std::string> Patterns() const;

  std::vector<std::string> ignore;
  std::optional<int64_t> max_files;
  std::optional<int64_t> max_file_bytes;
  std::optional<int64_t> timeout_ms;
};

inline constexpr std::string_view kNoEffect = "Accepted, and has no effect";

int64_t ClampLimit(int64_t limit);
int64_t ClampBudget(int64_t budget);

// `mode` if it is one of `known`, and otherwise "full".
std::string KnownMode(const std::string& mode, std::span<const std::string_view> known);

// `{startLine, endLine}`, from an object that has them.
Json RangeOf(const Json& object);

// `suggestedNextReads`, from `{command, reason?, ...arguments}`, best first.
Json SuggestedNextReads(const Json& reads, std::string_view reason);

// The same reads as text, one on each line.
std::string CommandRows(const Json& reads);

std::string ToUpper(std::string word);

// Its string, or else its JSON, as one line of text.
std::string Shown(const Json& value);

}  // namespace tandem::compat::codebone
