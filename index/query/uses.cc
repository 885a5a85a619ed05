#include "index/query/uses.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "index/query/definitions.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// The part of the import that `name` stands for: a name, an alias, or the module or its end.
std::optional<ByteRange> PartNamed(const Import& import, std::string_view text,
                                   std::string_view written, std::string_view name) {
  if (import.name.In(text) == name) return import.name;
  if (import.alias.In(text) == name) return import.alias;
  const std::string_view source = import.source.In(text);
  const size_t before = source.size() - written.size();
  if (source.ends_with(written) && (before == 0 || !IsWordByte(source[before - 1]))) {
    return ByteRange{static_cast<uint32_t>(import.source.begin + before), import.source.end};
  }
  return std::nullopt;
}

struct Sought {
  std::string_view written;
  std::string name;
  // If set, only uses that are written with this qualifier count.
  std::optional<std::string> receiver;
};

std::vector<Use> UsesIn(Search& search, const Outlined& file, const Sought& sought,
                        UseFilter filter) {
  const std::string& name = sought.name;
  const std::string& text = file.document->text();
  std::vector<Use> uses;
  absl::flat_hash_set<uint32_t> taken;
  for (const Import& import : file.outline->imports) {
    const std::optional<ByteRange> part = PartNamed(import, text, sought.written, name);
    if (!part || !taken.insert(part->begin).second) continue;
    const bool fits =
        !sought.receiver || import.extent.In(text).find(*sought.receiver) != std::string::npos;
    if (fits && (filter.imports || (filter.reexports && import.reexported))) {
      uses.push_back({file, *part, &import});
    }
  }
  if (filter.references) {
    for (const Symbol& symbol : DefinitionsIn(file, name))
      taken.insert(symbol.definition().name.begin);
    const StatusOr<std::vector<uint32_t>> offsets = OccurrencesIn(search, *file.document, name);
    if (!offsets.ok()) search.NoteFailure(offsets.status());
    for (const uint32_t offset : offsets.value_or(std::vector<uint32_t>())) {
      const ByteRange range{offset, static_cast<uint32_t>(offset + name.size())};
      const bool fits = !sought.receiver || ReceiverBefore(text, offset) == sought.receiver;
      if (fits && !taken.contains(offset)) uses.push_back({file, range});
    }
  }
  std::sort(uses.begin(), uses.end(), [](auto& a, auto& b) { return a.range < b.range; });
  return uses;
}

}  // namespace

std::optional<std::string_view> ReceiverBefore(std::string_view text, uint32_t offset) {
  std::string_view before = text.substr(0, offset);
  const bool is_member = before.ends_with('.') && !before.ends_with("..");
  if (!is_member && !before.ends_with("->") && !before.ends_with("::")) return std::nullopt;
  before.remove_suffix(is_member ? 1 : 2);
  size_t start = before.size();
  while (start > 0 && IsWordByte(before[start - 1])) --start;
  return before.substr(start);
}

StatusOr<std::vector<uint32_t>> OccurrencesIn(const Search& search, const Document& document,
                                              std::string_view name) {
  if (auto offsets = FindNameLexically(document.language(), document.text(), name)) {
    return *std::move(offsets);
  }
  ASSIGN_OR_RETURN(const SyntaxTreePtr tree, search.snapshot().TreeOf(document, search.stop()));
  return tree->FindName(document.text(), name);
}

Uses FindUses(Search& search, std::string_view written, const std::string& scope, UseFilter filter,
              size_t offset, size_t limit) {
  const QualifiedName qualified(written);
  Sought sought{written, qualified.name};
  // `os.getcwd` is defined elsewhere, so all that tells its uses from a namesake's is how they
  // read.
  if (!qualified.qualifiers.empty()) {
    const std::vector<Symbol> definitions = FindDefinitions(search, written, "");
    if (definitions.empty()) sought.receiver = qualified.qualifiers.back();
    // In Bash, `log::info` is one name.
    if (std::ranges::count(definitions, written, &Symbol::name) > 0) sought.name = written;
  }
  Gathered<std::pair<std::string, size_t>> gathered;
  search.ForEachCandidate(sought.name, Search::Interest::kMention, scope,
                          [&](const Outlined& file) {
                            const size_t count = UsesIn(search, file, sought, filter).size();
                            if (count > 0) gathered.Add({file.document->path(), count});
                          });
  std::vector<std::pair<std::string, size_t>> counts = gathered.Take();
  std::sort(counts.begin(), counts.end(),
            [](auto& a, auto& b) { return PathPrecedes(a.first, b.first); });

  // The page is filled even if counting has used up the time.
  Search unhurried(search.snapshot(), Cancellation(), std::nullopt);
  Uses uses;
  for (const auto& [path, count] : counts) {
    const size_t first = uses.total;
    uses.total += count;
    if (uses.total <= offset || uses.page.size() >= limit || search.stop().cancelled()) continue;
    const StatusOr<Outlined> file = unhurried.Open(path);
    if (!file.ok()) continue;
    const std::vector<Use> in_file = UsesIn(unhurried, *file, sought, filter);
    for (size_t i = std::max(offset, first) - first; i < in_file.size() && uses.page.size() < limit;
         ++i) {
      uses.page.push_back(in_file[i]);
    }
  }
  return uses;
}

}  // namespace tandem
