#include "index/lookup/keys.h"

namespace tandem {

std::vector<Symbol> KeysNamed(const Outlined& file, std::string_view written) {
  const std::string ending = fmt::format(".{}", written);
  std::vector<Symbol> whole;
  std::vector<Symbol> partial;
  for (Symbol key{file}; key.index < file.outline->definitions.size(); ++key.index) {
    const bool may_fit = written.ends_with(key.name()) || key.name().ends_with(ending);
    const std::string path = may_fit ? key.QualifiedName() : "";
    if (may_fit && path == written) {
      whole.push_back(key);
    } else if (path.ends_with(ending) ||
               key.definition().signature.In(file.document->text()) == written) {
      partial.push_back(key);
    }
  }
  return whole.empty() ? partial : whole;
}

}  // namespace tandem
