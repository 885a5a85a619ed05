#include "index/query/occurrences.h"

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {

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

std::vector<std::string> TemplatesHolding(const Search& search, std::string_view name,
                                          const std::string& scope) {
  const auto is_other = [](std::string_view path) {
    return !IsOneOf(
        ExtensionOf(path),
        {"vue",   "svelte", "astro", "mdx", "ipynb", "pyx",  "erb", "haml", "jsp",   "cshtml",
         "razor", "xaml",   "jinja", "j2",  "twig",  "tmpl", "m",   "mm",   "scala", "groovy"});
  };
  const Snapshot& snapshot = search.snapshot();
  std::vector<std::string> paths;
  snapshot.WithStore([&](const StoreReader& store) {
    for (const ContentId content : store.Mentioners(name)) {
      if (store.Content(content).value_or(ContentRecord()).language != Language::kNone) continue;
      std::ranges::move(snapshot.PathsOf(store, content, scope), std::back_inserter(paths));
    }
  });
  std::erase_if(paths, is_other);
  std::ranges::sort(paths);
  return paths;
}

std::string ContextOf(const Document& document, ByteRange range) {
  constexpr size_t kLongestContext = 160;
  const ByteRange line = document.lines().LineRange(document.lines().LineOf(range.begin));
  const std::string_view text = line.In(document.text());
  const size_t column = range.begin - line.begin;
  if (Trim(text).size() <= kLongestContext || column < kLongestContext / 2) {
    return Abbreviate(Trim(text), kLongestContext);
  }
  return "…" + Abbreviate(Trim(text.substr(CharacterStart(text, column - kLongestContext / 2))),
                          kLongestContext);
}

}  // namespace tandem
