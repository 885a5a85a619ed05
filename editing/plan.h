// Turns sections into whole-file changes, without side effects. Any thread may plan.
//
// Guarantee: bytes outside the matches do not change. Every section is matched against the
// original, rather than against the outcome of those before it, so their order does not matter.
// The one exception: several sections that fill a new or empty file are joined by their start
// lines and then as given.
#pragma once

#include <span>
#include <vector>

#include "editing/change.h"
#include "editing/section.h"

namespace tandem::editing {

inline constexpr size_t kMaxSections = 1000;

struct Plan {
  ChangeSet changes;                // Its files are sorted by path.
  std::vector<Placement> sections;  // One for each section, in the order given.
};

// Fails as a whole if any section does, naming each that did, with the code of the first.
// If `partial`, such sections are left out instead, each with its Placement::failure, unless none
// would remain. Of two that overlap or contradict each other, neither applies.
StatusOr<Plan> PlanEdit(std::span<const Section> sections, const FileReader& read,
                        bool partial = false);

}  // namespace tandem::editing
