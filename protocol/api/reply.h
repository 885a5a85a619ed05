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

// How a warning starts that says why an answer is not complete.
inline constexpr std::string_view kIncomplete = "incomplete: ";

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
  // What it admits, which `text` says too.
  Notes notes;
  // The edit that the call made, if any.
  std::optional<uint64_t> transaction;
  // The call did its work, and `is_error` is about what it found.
  bool is_report = false;
  // That of the command that it ran.
  std::optional<int> exit_status;
};

Reply FailureReply(const Status& failure, Format format);

namespace internal {

Reply TextReply(std::string text, Notes notes);
Reply JsonReply(const std::function<void(Json&)>& write_data, Notes notes);
// Keeps the warnings to half of the budget, but for the first and those that admit to being
// incomplete. Returns whether any went.
bool TrimWarnings(Notes& notes, int64_t budget);
// The largest count up to `size` that fits, or 0.
size_t MostThatFit(size_t size, const std::function<bool(size_t)>& fits);

template <class Result>
concept Cuttable = requires(Result result) {
  result.Cut(result.size());
};

template <class Result>
concept MeasuredAsSent = Result::kMeasuredAsSent;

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

// The budget is measured on what is sent, unless the operation's own rule is for its text.
template <class Result>
Reply MakeReply(Answer<Result> answer, const Spec& spec, Format format,
                std::optional<int64_t> budget) {
  const auto render = [&](const Result& result, Format as) {
    Notes notes = internal::NotesOn(result, answer.notes);
    if (as == Format::kText) return internal::TextReply(result.ToText(), std::move(notes));
    return internal::JsonReply([&](Json& data) { result.ToJson(data); }, std::move(notes));
  };
  if constexpr (internal::Cuttable<Result>) {
    const bool by_text = spec.budget_bounds_json && !internal::MeasuredAsSent<Result>;
    const auto fits = [&](const Result& result) {
      return FitsBudget(render(result, by_text ? Format::kText : format).text, *budget);
    };
    if (budget && !fits(answer.result)) {
      const bool trimmed = internal::TrimWarnings(answer.notes, *budget);
      const auto fits_cut = [&](size_t keep) {
        Result shorter = answer.result;
        shorter.Cut(keep);
        return fits(shorter);
      };
      if (!trimmed || !fits(answer.result)) {
        answer.result.Cut(internal::MostThatFit(answer.result.size(), fits_cut));
      }
    }
  }
  Reply reply = render(answer.result, format);
  if constexpr (requires { answer.result.failed(); }) {
    reply.is_error = answer.result.failed();
    reply.is_report = true;
  }
  if constexpr (requires {
                  answer.result.dry_run;
                  answer.result.transaction;
                }) {
    reply.transaction = answer.result.transaction;
  }
  if constexpr (requires { answer.result.exit_status(); })
    reply.exit_status = answer.result.exit_status();
  return reply;
}

}  // namespace tandem::api
