// Turns an operation's result into what the caller receives, within the budget.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/api/operation.h"
#include "protocol/api/tokens.h"

namespace tandem::api {

// What any answer may have to admit.
struct Notes {
  std::vector<std::string> warnings;
  // A budget or a limit cut it.
  bool truncated = false;
  // False if the index was behind, or time ran out.
  bool complete = true;
};

template <class Result>
struct Answer {
  Result result;
  Notes notes;
};

struct Reply {
  std::string text;
  // The envelope, if JSON was asked for. `text` is then the same JSON.
  std::shared_ptr<Json> structured;
  bool is_error = false;
};

Reply FailureReply(const Status& failure, Format format);

namespace internal {

std::string WithNotes(std::string text, const Notes& notes);
Reply JsonReply(const std::function<void(Json&)>& write_data, const Notes& notes);
// The largest count up to `size` that fits, or 0.
size_t MostThatFit(size_t size, const std::function<bool(size_t)>& fits);

template <class Result>
concept Cuttable = requires(Result result) {
  result.Cut(result.size());
};

template <class Result>
Notes NotesOn(const Result& result, Notes notes) {
  if constexpr (Cuttable<Result>) {
    if (std::string omitted = result.Omitted(); !omitted.empty()) {
      notes.truncated = true;
      notes.warnings.push_back(std::move(omitted));
    }
  }
  return notes;
}

}  // namespace internal

// The budget is measured on the text form, whichever is sent.
template <class Result>
Reply MakeReply(Answer<Result> answer, Format format, std::optional<int64_t> budget) {
  const auto text_of = [&](const Result& result) {
    return internal::WithNotes(result.ToText(), internal::NotesOn(result, answer.notes));
  };
  if constexpr (internal::Cuttable<Result>) {
    if (budget && EstimateTokens(text_of(answer.result)) > *budget) {
      answer.result.Cut(internal::MostThatFit(answer.result.size(), [&](size_t keep) {
        Result shorter = answer.result;
        shorter.Cut(keep);
        return EstimateTokens(text_of(shorter)) <= *budget;
      }));
    }
  }
  Reply reply = format == Format::kText
                    ? Reply{text_of(answer.result)}
                    : internal::JsonReply([&](Json& data) { answer.result.ToJson(data); },
                                          internal::NotesOn(answer.result, answer.notes));
  if constexpr (requires { answer.result.failed(); }) reply.is_error = answer.result.failed();
  return reply;
}

}  // namespace tandem::api
