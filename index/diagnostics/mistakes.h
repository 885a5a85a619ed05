// What looks wrong in a text, whatever it was before.
#pragma once

#include "index/model/snapshot.h"
#include "index/syntax/mistake.h"

namespace tandem {

using MistakesPtr = std::shared_ptr<const syntax::Mistakes>;

// For code, in order. Only the parts that were not met recently are parsed, and the result is the
// same whichever those are. Where brackets or quotes do not pair, the mistakes beside that are
// only looked for if `with_knock_ons`.
StatusOr<MistakesPtr> MistakesIn(const Snapshot& snapshot, const Document& document,
                                 bool with_knock_ons, const Cancellation& stop);

}  // namespace tandem
