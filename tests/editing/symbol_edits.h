// Edits by symbol, each returning the file's new text or why there is none.
#pragma once

#include "editing/plan.h"
#include "editing/symbols/anchor.h"
#include "tests/support/status_matchers.h"

namespace tandem::editing {

struct SourceFile {
  Section On(std::string symbol, std::string code, std::optional<int64_t> line = {}) const {
    return {
        .path = path, .replace = std::move(code), .start_line = line, .symbol = std::move(symbol)};
  }

  std::string Apply(Section section, SymbolPosition position) const {
    section.position = position;
    const StatusOr<Plan> plan =
        PlanEdit({&section, 1}, [&](const std::string&) { return Image(text); });
    if (!plan.ok()) return std::string(MessageOf(plan.status()));
    return plan->changes.files.empty() ? text : plan->changes.files[0].after.value_or("");
  }

  std::string Replace(std::string symbol, std::string code,
                      std::optional<int64_t> line = {}) const {
    return Apply(On(std::move(symbol), std::move(code), line), SymbolPosition::kReplace);
  }
  std::string Delete(std::string symbol) const { return Replace(std::move(symbol), ""); }
  std::string Before(std::string symbol, std::string code) const {
    return Apply(On(std::move(symbol), std::move(code)), SymbolPosition::kBefore);
  }
  std::string After(std::string symbol, std::string code) const {
    return Apply(On(std::move(symbol), std::move(code)), SymbolPosition::kAfter);
  }

  StatusOr<Anchor> Try(std::string symbol, std::string code = "",
                       std::optional<int64_t> line = {}) const {
    return AnchorToSymbol(On(std::move(symbol), std::move(code), line), text);
  }

  std::string path;
  std::string text;
};

}  // namespace tandem::editing
