// Plans edits of one file that exists only in memory.
#pragma once

#include <string>
#include <vector>

#include "editing/plan.h"
#include "tests/support/status_matchers.h"

namespace tandem::editing {

inline Section Replace(std::string search, std::string replace, std::optional<int64_t> line = {},
                       std::optional<int64_t> end = {}) {
  return {"f", std::move(search), std::move(replace), line, end};
}

inline StatusOr<Plan> PlanOn(const Image& image, const std::vector<Section>& sections,
                             bool partial = false) {
  return PlanEdit(
      sections, [&](const std::string&) { return image; }, partial);
}

// The file's new bytes, or why there are none.
inline std::string Edited(const Image& image, const std::vector<Section>& sections) {
  const StatusOr<Plan> plan = PlanOn(image, sections);
  if (!plan.ok()) return std::string(MessageOf(plan.status()));
  return plan->changes.files.empty() ? *image : *plan->changes.files[0].after;
}

inline Placement PlacementOf(const Image& image, const Section& section) {
  return PlanOn(image, {section}).value().sections[0];
}

}  // namespace tandem::editing
