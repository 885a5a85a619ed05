#include "index/map/about.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kOpeningBytes = 8000;
constexpr size_t kParagraphsTried = 4;
constexpr ptrdiff_t kLeastWords = 4;
constexpr size_t kAboutBytes = 240;
// A sentence shorter than this is given the next as well.
constexpr size_t kLeastAboutBytes = 50;
constexpr size_t kGistBytes = 100;

size_t After(std::string_view text, std::string_view closer, size_t from) {
  const size_t at = text.find(closer, from);
  return at == text.npos ? text.size() : at + closer.size();
}

struct Prose {
  std::string text;
  // Those outside links, of which badges and menus have none.
  ptrdiff_t own_words = 0;
};

// The size of a leading ":class:`~", as reStructuredText opens a reference.
size_t RoleAt(std::string_view text) {
  if (!text.starts_with(':')) return 0;
  const size_t end = std::find_if_not(text.begin() + 1, text.end(), IsLower) - text.begin();
  if (!text.substr(end).starts_with(":`")) return 0;
  return end + (text.substr(end).starts_with(":`~") ? 3 : 2);
}

// Markdown, reStructuredText and HTML as their reader sees them.
Prose ProseOf(std::string_view marked) {
  Prose prose;
  bool in_link = false;
  for (size_t at = 0; at < marked.size();) {
    const std::string_view rest = marked.substr(at);
    if (rest.starts_with("![")) {
      at = After(marked, "]", at) - 1;
      if (marked[at] != ']') break;
    } else if (rest.starts_with("](") || rest.starts_with("][")) {
      at = After(marked, rest[1] == '(' ? ")" : "]", at + 1);
      in_link = false;
    } else if (rest.size() > 1 && rest[0] == '<' && (IsLower(rest[1]) || rest[1] == '/')) {
      in_link = rest.starts_with("<a ") || (in_link && !rest.starts_with("</a"));
      if (rest.starts_with("<br") || rest.starts_with("<p")) prose.text += ' ';
      at = After(marked, ">", at);
    } else if (rest.starts_with("{@")) {
      at = After(marked, " ", at);
    } else if (const size_t role = RoleAt(rest); role > 0) {
      at += role;
    } else {
      const char c = marked[at++];
      if (c == '[' || c == ']') in_link = c == '[';
      if (std::string_view("[]*`}").find(c) != std::string_view::npos) continue;
      const bool starts_word = IsWordByte(c) && (prose.text.empty() || IsSpace(prose.text.back()));
      if (starts_word && !in_link) ++prose.own_words;
      prose.text += c;
    }
  }
  prose.text = CollapseSpace(prose.text);
  return prose;
}

// Whole sentences of at least `least` bytes; or as many words as fit in `most`.
std::string Opening(std::string text, size_t least, size_t most) {
  for (size_t end = text.find(". ", least); end != text.npos; end = text.find(". ", end + 1)) {
    if (end >= 2 && text[end - 2] == '.') continue;  // "e.g."
    text.resize(end + 1);
  }
  return text.size() <= most ? text : Abbreviate(text, std::min(most, text.rfind(' ', most)));
}

// The runs of lines that are not headings, code, tables or directives.
std::vector<std::string> ParagraphsOf(std::string_view readme) {
  std::vector<std::string> paragraphs(1);
  bool in_code = false;
  for (const std::string_view written : Split(readme.substr(0, kOpeningBytes), '\n')) {
    std::string_view line = Trim(written);
    if (line.starts_with("```")) in_code = !in_code;
    if (line.starts_with('>')) line = Trim(line.substr(1));
    const bool is_underline = line.size() > 2 && line.find_first_not_of("=-~*") == line.npos;
    if (is_underline) paragraphs.back().clear();
    const bool is_aside = line.find_first_of("#|:") == 0 || line.starts_with("..") ||
                          line.starts_with("```") || line.starts_with("<!--") ||
                          line.starts_with("<h1") || line.starts_with("- ") ||
                          line.starts_with("* ") || line.find("]: ") != line.npos;
    const bool opens_block = line.starts_with("<p") || line.starts_with("<h");
    if (opens_block && !paragraphs.back().empty()) paragraphs.emplace_back();
    if (!in_code && !is_underline && !is_aside && !line.empty()) {
      paragraphs.back().append(line).append(" ");
    } else if (!paragraphs.back().empty()) {
      paragraphs.emplace_back();
    }
  }
  return paragraphs;
}

bool IsBoilerplate(std::string_view paragraph) {
  const std::string text = ToLower(paragraph);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"this readme", "please ", "license", "sponsor",
                                              "contribut", "thank", "copyright"},
      [&](std::string_view word) { return text.find(word) != text.npos; });
}

// A paragraph that says what something is, or else the first.
std::string OpeningOf(std::string_view readme) {
  std::vector<std::string> openings;
  std::vector<std::string> paragraphs = ParagraphsOf(readme);
  size_t tried = 0;
  for (auto next = paragraphs.begin(); next != paragraphs.end() && tried < kParagraphsTried;
       ++next) {
    const Prose prose = ProseOf(*next);
    if (prose.own_words < kLeastWords) continue;
    ++tried;
    std::string opening = Opening(prose.text, kLeastAboutBytes, kAboutBytes);
    if (IsBoilerplate(opening)) continue;
    if (std::min(opening.find(" is a "), opening.find(" is an ")) < kLeastAboutBytes)
      return opening;
    openings.push_back(std::move(opening));
  }
  return openings.empty() ? "" : openings[0];
}

std::string DescriptionIn(ProjectFiles& files, std::string_view folder) {
  // package.json comes last, as projects in any language keep one for their tools.
  for (const char* name : {"Cargo.toml", "pyproject.toml", "composer.json", "package.json"}) {
    const std::string path = JoinPath(folder, name);
    if (!files.HasFile(path)) continue;
    const Config& manifest = files.ConfigAt(path);
    for (const Config* table :
         {&manifest, &manifest["package"], &manifest["project"], &manifest["tool"]["poetry"]}) {
      const std::string text = CollapseSpace((*table)["description"].text);
      if (!text.empty()) return Opening(text, kLeastAboutBytes, kAboutBytes);
    }
  }
  return "";
}

}  // namespace

std::string DescribeProject(ProjectFiles& files, const std::string& folder,
                            const std::string& readme, std::span<const EntryPoint> entries) {
  std::string description = DescriptionIn(files, folder);
  if (std::ranges::count(description, ' ') + 1 >= kLeastWords) return description;
  std::string opening = readme.empty() ? "" : OpeningOf(files.TextOf(readme));
  if (!opening.empty()) return opening;
  // Of a monorepo's packages, the chief one has the shortest name.
  const auto chief = std::ranges::min_element(entries, {}, [](const EntryPoint& entry) {
    return entry.reason.starts_with("library ") ? entry.reason.size() : SIZE_MAX;
  });
  if (chief == entries.end() || !chief->reason.starts_with("library ")) return description;
  for (const std::string& above : FoldersUpFrom(ParentOf(chief->path))) {
    if (description.empty() && IsWithin(above, folder)) description = DescriptionIn(files, above);
  }
  return description;
}

std::string GistOf(std::string_view doc, std::string_view name) {
  doc = doc.substr(0, std::min({doc.find("\n\n"), doc.find("\n@"), kOpeningBytes}));
  if (doc.starts_with('@')) return "";
  Prose prose = ProseOf(doc);
  for (const std::string_view before : {"", "A ", "An ", "struct "}) {
    for (const std::string_view after : {" - ", "() - ", " is ", " "}) {
      const std::string lead = fmt::format("{}{}{}", before, name, after);
      if (!prose.text.starts_with(lead)) continue;
      // Only a verb such as "returns" reads well without its subject.
      const std::string_view rest = std::string_view(prose.text).substr(lead.size());
      const std::string_view next = rest.substr(0, rest.find_first_of(" ,."));
      const bool is_verb = next.ends_with('s') && !next.ends_with("ss") && next != "as";
      if (after != " " || is_verb) prose.text.erase(0, lead.size());
    }
  }
  return prose.own_words < 2 ? "" : Opening(prose.text, 0, kGistBytes);
}

}  // namespace tandem
