// Puts new code in a definition's place. Each kind of prefix comes from the new code if that has
// any of the kind, and otherwise from the old.
#pragma once

#include <string>
#include <vector>

#include "editing/symbols/anchor.h"
#include "editing/symbols/site.h"

namespace tandem::editing {

struct Replacement {
  // `code` is trimmed, and indented for `site`. It is outlined where it is to stand, since it may
  // hold more than the symbol: what is kept must not go to a helper that comes first.
  static StatusOr<Replacement> Read(const Source& source, const Site& site, std::string code);

  StatusOr<Anchor> PutAt(const Source& source, const Site& site) const;

  std::string code;
  // Where in `code` the definitions with the symbol's name start.
  std::vector<uint32_t> starts;
  bool has_signature = false;
  bool has_body = false;
};

// Puts `mark` after the last token of `code`, unless that is a `;` or a `,` already.
void Terminate(Language language, std::string& code, char mark);

Status SharesDeclaration(const Site& site, const Symbol& sharer);

}  // namespace tandem::editing
