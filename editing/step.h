// A section on its way through a plan. A failure is noted on the step and planning goes on, so
// that one reply can tell of every section that needs mending.
#pragma once

#include <span>
#include <string>

#include "editing/match.h"
#include "protocol/base/encoding.h"

namespace tandem::editing {

struct Step {
  size_t index = 0;  // In the call.
  const Section* section = nullptr;
  Match match;
  // Whether the failure is a clash, whose message names both sections already.
  bool clashes = false;

  const Status& failure() const { return match.placement.failure; }
  bool ok() const { return failure().ok(); }
  // The first failure stands.
  void Fail(const Status& status) { match.placement.failure.Update(status); }
};

// Fails both. `how` continues "sections 1 and 2 (f) ".
void Clash(Step& one, Step& other, std::string_view how);

// Places `steps` in a file, and returns its text with those applied that neither fail nor overlap.
std::string ApplySteps(std::span<Step* const> steps, const DecodedText& file);

}  // namespace tandem::editing
