#include "index/query/folds.h"

#include <map>

#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using Kind = Fold::Kind;

class Folder {
 public:
  explicit Folder(const Outlined& file)
      : file_(file), lines_(file.document->lines()), is_aside_(lines_.line_count() + 1) {}

  // Of those that start on one line, the first to be added stays.
  std::vector<Fold> Run() && {
    AddImports();
    for (const Definition& definition : file_.outline->definitions) AddDefinition(definition);
    const Language language = file_.document->language();
    if (IsCode(language)) {
      AddTokens(Tokenize(syntax::UnitOf(language).lexical_rules, file_.document->text()));
    }
    AddIndented();

    std::vector<Fold> folds;
    std::vector<uint32_t> ends;
    for (auto [first, fold] : folds_) {
      while (!ends.empty() && ends.back() < first) ends.pop_back();
      if (!ends.empty()) fold.last_line = std::min(fold.last_line, ends.back());
      if (fold.last_line == first) continue;
      ends.push_back(fold.last_line);
      folds.push_back(fold);
    }
    return folds;
  }

 private:
  uint32_t LastLineOf(ByteRange range) const {
    return lines_.LineOf(range.empty() ? range.end : range.end - 1);
  }

  void Add(uint32_t first, uint32_t last, Kind kind) {
    while (last > first && Trim(lines_.LineText(last)).empty()) --last;
    if (last > first) folds_.try_emplace(first, Fold{first, last, kind});
  }

  // Joins the ranges between which there are at most `gap` blank lines.
  void AddRuns(const std::vector<ByteRange>& ranges, uint32_t gap, Kind kind) {
    const std::string_view text = file_.document->text();
    for (size_t i = 0; i < ranges.size();) {
      ByteRange run = ranges[i];
      while (++i < ranges.size() && lines_.LineOf(ranges[i].begin) <= LastLineOf(run) + gap + 1 &&
             Trim(ByteRange{run.end, std::max(run.end, ranges[i].begin)}.In(text)).empty()) {
        run.end = std::max(run.end, ranges[i].end);
      }
      Add(lines_.LineOf(run.begin), LastLineOf(run), kind);
    }
  }

  void AddImports() {
    std::vector<ByteRange> extents;
    for (const Import& import : file_.outline->imports) extents.push_back(import.extent);
    std::ranges::sort(extents);
    AddRuns(extents, 1, Kind::kImports);
  }

  void AddDefinition(const Definition& definition) {
    const uint32_t last = LastLineOf(definition.extent);
    const std::string_view ending = Trim(lines_.LineText(last));
    const bool only_closes =
        ending == "end" || ending.find_first_not_of("})];,") == std::string_view::npos;
    Add(lines_.LineOf(definition.name.begin), only_closes && last > 0 ? last - 1 : last,
        Kind::kCode);
  }

  void AddTokens(const syntax::Tokens& tokens) {
    if (!tokens.exact) return;
    std::vector<ByteRange> comments;
    for (const ByteRange comment : tokens.comments) {
      const uint32_t line = lines_.LineOf(comment.begin);
      const bool starts_line =
          lines_.LineStart(line) + tokens.IndentAt(comment.begin) == comment.begin;
      if (starts_line) comments.push_back(comment);
      SetAside(starts_line ? line : line + 1, LastLineOf(comment));
    }
    AddRuns(comments, 0, Kind::kComment);
    for (const syntax::Token& token : tokens.code) {
      if (token.kind != syntax::Token::kString) continue;
      Add(lines_.LineOf(token.begin), LastLineOf(token.range()), Kind::kCode);
      SetAside(lines_.LineOf(token.begin) + 1, LastLineOf(token.range()));
    }
    AddConditionals(tokens);
  }

  void AddConditionals(const syntax::Tokens& tokens) {
    std::vector<uint32_t> open;
    for (const ByteRange directive : tokens.directives) {
      const uint32_t line = lines_.LineOf(directive.begin);
      SetAside(line, LastLineOf(directive));
      const std::string_view keyword = Trim(Trim(directive.In(tokens.text)).substr(1));
      const bool goes_on = keyword.starts_with("el");
      if ((goes_on || keyword.starts_with("end")) && !open.empty()) {
        Add(open.back(), line - 1, Kind::kCode);
        open.pop_back();
      }
      if (goes_on || keyword.starts_with("if") || keyword.starts_with("region"))
        open.push_back(line);
    }
  }

  void SetAside(uint32_t first, uint32_t last) {
    for (uint32_t line = first; line <= last && line < is_aside_.size(); ++line)
      is_aside_[line] = true;
  }

  void AddIndented() {
    struct Head {
      uint32_t line;
      size_t indent;
    };
    std::vector<Head> heads;
    uint32_t last = 0;
    // What is set aside ends no block, but is part of one that it is indented under.
    bool continues = false;
    for (uint32_t line = 0; line < lines_.line_count(); ++line) {
      const size_t indent = lines_.LineText(line).find_first_not_of(" \t");
      if (indent == std::string_view::npos) continue;
      if (is_aside_[line]) {
        continues = continues && indent >= heads.back().indent && indent > 0;
        if (continues) last = line;
        continue;
      }
      for (; !heads.empty() && heads.back().indent >= indent; heads.pop_back())
        AddBlock(heads.back().line, last);
      heads.push_back({line, indent});
      last = line;
      continues = true;
    }
    for (const Head& head : heads) AddBlock(head.line, last);
  }

  // A statement has no block if all that follows it is comments.
  void AddBlock(uint32_t first, uint32_t last) {
    uint32_t line = first + 1;
    while (line <= last && (is_aside_[line] || Trim(lines_.LineText(line)).empty())) ++line;
    if (line <= last) Add(first, last, Kind::kCode);
  }

  const Outlined& file_;
  const LineIndex& lines_;
  // Lines of comments, directives and long strings, whose indentation tells nothing.
  std::vector<bool> is_aside_;
  std::map<uint32_t, Fold> folds_;
};

}  // namespace

std::vector<Fold> FoldsOf(const Outlined& file) { return Folder(file).Run(); }

}  // namespace tandem
