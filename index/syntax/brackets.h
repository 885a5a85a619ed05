#pragma once

#include "index/syntax/tokens.h"

namespace tandem::syntax {

// Gives every bracket a partner. In a half-typed text, indentation decides where an open bracket
// should have been closed and which closing bracket is a stray: the first kind are supplied, as
// empty tokens, and the second removed. Returns whether the text needed no such mending.
bool PairBrackets(Tokens& tokens);

}  // namespace tandem::syntax
