// Decides how the indentation of a replacement is to be read.
//
// The search is the evidence: the replacement is off in the same way. Where all of its lines stand
// at one depth, several readings fit it, and they differ on new lines at other depths.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "editing/matching/indentation.h"
#include "protocol/base/status.h"

namespace tandem::editing {

Status IndentationInDoubt();

struct IndentEvidence {
  std::vector<IndentPair> pairs;
  const IndentStyle& given;
  const IndentStyle& file;

  // Any reading that fits. If there is none the lines are nested differently, and are other code.
  std::optional<IndentMap> Fit() const;
  // The one that is meant, given that any fits. Fails with kConflict if that cannot be told.
  StatusOr<IndentMap> Choose(std::span<const Line> replacement) const;
};

}  // namespace tandem::editing
