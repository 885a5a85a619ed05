#include "editing/matching/spacing.h"

#include <algorithm>
#include <vector>

#include "editing/matching/line.h"

namespace tandem::editing {
namespace {

// The runs of spaces and tabs within a line's body.
std::vector<std::string_view> GapsIn(std::string_view body) {
  std::vector<std::string_view> gaps;
  for (size_t at = 0; (at = body.find_first_of(" \t", at)) != body.npos;) {
    gaps.push_back(body.substr(at, body.find_first_not_of(" \t", at) - at));
    at += gaps.back().size();
  }
  return gaps;
}

// Whether `line` now has `real`.
bool Restore(std::string_view searched, std::string_view real, std::string& line) {
  const std::vector<ByteRange> literals = LiteralsIn(line);
  bool present = false;
  for (auto literal = literals.rbegin(); literal != literals.rend(); ++literal) {
    if (literal->In(line) != searched && literal->In(line) != real) continue;
    line.replace(literal->begin, literal->size(), real);
    present = true;
  }
  return present;
}

}  // namespace

bool KeepLiterals(std::string_view searched, std::string_view real,
                  std::span<std::string* const> written) {
  const std::vector<ByteRange> searched_literals = LiteralsIn(searched);
  const std::vector<ByteRange> real_literals = LiteralsIn(real);
  bool all_kept = true;
  for (size_t i = 0; i < std::min(searched_literals.size(), real_literals.size()); ++i) {
    const std::string_view wrong = searched_literals[i].In(searched);
    const std::string_view right = real_literals[i].In(real);
    if (WithPlainQuotes(wrong) == WithPlainQuotes(right)) continue;
    bool kept = false;
    for (std::string* line : written) kept |= Restore(wrong, right, *line);
    all_kept &= kept;
  }
  return all_kept;
}

void KeepTabs(std::string_view searched, std::string_view real, std::string& written) {
  if (real.find('\t') == real.npos || searched.find('\t') != searched.npos) return;
  const std::string given = written;
  const std::vector<std::string_view> gaps = GapsIn(Line::Of(given).body);
  const std::vector<std::string_view> real_gaps = GapsIn(real);
  if (gaps.size() != real_gaps.size() || gaps.size() != GapsIn(searched).size()) return;
  for (size_t i = gaps.size(); i-- > 0;) {
    written.replace(gaps[i].data() - given.data(), gaps[i].size(), real_gaps[i]);
  }
}

}  // namespace tandem::editing
