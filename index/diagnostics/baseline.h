// The text of a file in which what looks like a syntax error is taken for valid code.
#pragma once

#include "index/model/snapshot.h"

namespace tandem {

// The file in the HEAD of the repository that holds it. Null if it is not there.
DocumentPtr CommittedText(const Snapshot& snapshot, const std::string& path);

// The first text that was seen of the file, which may be `document` itself, and is kept from now
// on. Null if the file has changed and its earlier text is lost.
DocumentPtr FirstText(const Snapshot& snapshot, const DocumentPtr& document);

// The committed text, or else the first.
DocumentPtr BaselineOf(const Snapshot& snapshot, const DocumentPtr& document);

}  // namespace tandem
