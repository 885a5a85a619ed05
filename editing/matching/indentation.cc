#include "editing/matching/indentation.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace tandem::editing {
namespace {

using Reading = IndentMap::Reading;

bool HasTab(std::string_view indent) { return indent.find('\t') != indent.npos; }

// Where one side has tabs and the other has `spaces`. The likeliest come first.
std::vector<Reading> TabReadings(const IndentStyle& spaces) {
  std::vector<Reading> readings;
  if (spaces.unit() != 0) readings.push_back({spaces.unit()});
  for (const int width : {4, 8, 2, 3}) readings.push_back({.tab_width = width, .unshifted = true});
  for (const int width : {4, 8, 2, 3}) {
    if (width >= spaces.unit()) readings.push_back({width});
  }
  // A tab is never wider than the one step that there is to go by.
  if (spaces.unit() == 0 && spaces.likely_unit() == 2) readings.insert(readings.begin(), {2});
  return readings;
}

// Where both sides have spaces. With `one_level` any reading fits, so only the styles can tell.
std::vector<Reading> SpaceReadings(const IndentStyle& given, const IndentStyle& file,
                                   bool one_level) {
  std::vector<Reading> readings = {{}};
  const int to = file.likely_unit() != 0 ? file.likely_unit() : 4;
  if (given.unit() != 0 && given.unit() != to) {
    // A unit that the file has too is taken as meant, and so is an odd one, which no habit
    // explains.
    const bool first = one_level && file.unit() != 0 && given.unit() % 2 == 0 &&
                       file.TimesSeen(given.unit(), /*block=*/true) == 0;
    readings.insert(first ? readings.begin() : readings.end(), {.from = given.unit(), .to = to});
  }
  for (const int from : {2, 4, 8, 3, 1}) {
    if (from != to) readings.push_back({.from = from, .to = to, .unshifted = true});
  }
  // The lines at hand may have another unit than the rest of the file.
  readings.push_back({.from = 4, .to = 2, .unshifted = true});
  readings.push_back({.from = 2, .to = 4, .unshifted = true});
  // A text that shows its own unit does not have a smaller one.
  std::erase_if(readings,
                [&](const Reading& one) { return one.unshifted && one.from < given.unit(); });
  return readings;
}

}  // namespace

bool OpensBlock(std::string_view body) {
  return body.ends_with(':') || body.ends_with('{') || body.ends_with(" do") ||
         body.ends_with(" then");
}

void IndentStyle::Observe(const Line& line) {
  // One space is no level: it lines up the stars of a comment, or sets off `public:`.
  if (line.blank() || line.indent == " ") return;
  if (HasTab(line.indent)) {
    ++tabbed_;
    if (line.indent.ends_with(' ')) ++padded_;
  } else if (!line.indent.empty()) {
    ++spaced_;
    const size_t step = line.indent.size() - previous_.indent.size();
    if (!previous_.blank() && !HasTab(previous_.indent) && step > 1 && step < steps_.size()) {
      ++steps_[step];
      if (OpensBlock(previous_.body)) ++block_steps_[step];
    }
  }
  previous_ = line;
}

void IndentStyle::FillIn(const IndentStyle& replacement) {
  tabbed_ += replacement.tabbed_;
  spaced_ += replacement.spaced_;
  padded_ += replacement.padded_;
  if (likely_unit() == 0) steps_ = replacement.steps_;
  if (unit() == 0) block_steps_ = replacement.block_steps_;
}

uint32_t IndentStyle::TimesSeen(size_t step, bool block) const {
  if (step >= steps_.size()) return 0;
  return block ? block_steps_[step] : steps_[step] - block_steps_[step];
}

int IndentStyle::Commonest(const Tally& tally) {
  return std::ranges::max_element(tally) - tally.begin();
}

std::optional<IndentMap> IndentMap::ByMargin(std::span<const IndentPair> pairs) {
  if (pairs.empty()) return std::nullopt;
  const auto [given, file] = pairs[0];
  const size_t rest = std::min(given.size(), file.size());
  const IndentPair margin{given.substr(0, given.size() - rest), file.substr(0, file.size() - rest)};
  for (const IndentPair& pair : pairs) {
    if (!pair.given.starts_with(margin.given) || !pair.file.starts_with(margin.file) ||
        pair.given.substr(margin.given.size()) != pair.file.substr(margin.file.size())) {
      return std::nullopt;
    }
  }
  IndentMap map;
  map.margin_ = margin;
  return map;
}

std::optional<IndentMap> IndentMap::ByFactor(std::span<const IndentPair> pairs) {
  for (const Reading reading : {Reading{.from = 2}, Reading{.to = 2}}) {
    const auto fits = [&](const IndentPair& pair) {
      return !HasTab(pair.given) && !HasTab(pair.file) &&
             pair.given.size() * reading.to == pair.file.size() * reading.from;
    };
    // A single space is no level.
    const auto attests = [](const IndentPair& pair) { return pair.file.size() > 1; };
    if (!std::ranges::all_of(pairs, fits) || std::ranges::none_of(pairs, attests)) continue;
    IndentMap map;
    map.reading_ = reading;
    return map;
  }
  return std::nullopt;
}

std::optional<IndentMap> IndentMap::ByStyle(std::span<const IndentPair> pairs,
                                            const IndentStyle& given, const IndentStyle& file) {
  const auto any = [&](auto test) { return std::ranges::any_of(pairs, test); };
  const bool indented = any([](const IndentPair& pair) { return pair.file.size() > 1; });
  const bool indented_given = any([](const IndentPair& pair) { return pair.given.size() > 1; });
  IndentMap map;
  const bool search_tabs = any([](const IndentPair& pair) { return HasTab(pair.given); });
  map.file_tabs_ =
      any([](const IndentPair& pair) { return HasTab(pair.file); }) || (!indented && file.tabs());
  // Where the file has tabs, those of the replacement need no translating.
  map.given_tabs_ = search_tabs || (given.any_tabs() && !(map.file_tabs_ && indented_given));
  std::vector<Reading> readings = {{8}, {4}, {2}};
  if (map.given_tabs_ != map.file_tabs_) {
    readings = TabReadings(map.file_tabs_ ? given : file);
    if (given.mixed()) readings.insert(readings.begin(), {.unshifted = true});
  } else if (!map.file_tabs_) {
    const auto deviates = [&](const IndentPair& pair) { return pair.given != pairs[0].given; };
    readings = SpaceReadings(given, file, !any(deviates));
  }
  for (const Reading& reading : readings) {
    if (map.Adopt(reading, pairs)) return map;
  }
  return std::nullopt;
}

bool IndentMap::Adopt(const Reading& reading, std::span<const IndentPair> pairs) {
  reading_ = reading;
  levels_.clear();
  if (pairs.empty()) return true;
  const IndentPair& outermost = *std::ranges::min_element(
      pairs, {}, [&](const IndentPair& pair) { return Width(pair.file); });
  shift_ = Width(outermost.file) - Scaled(outermost.given);
  if (reading.unshifted) shift_ = 0;
  bool attested = !reading.unshifted || reading.from == reading.to;
  for (const IndentPair& pair : pairs) {
    // A line that is lined up with a bracket does not scale, so it may be off by part of a level.
    const int64_t error = std::abs(Scaled(pair.given) + shift_ - Width(pair.file));
    const bool between_levels =
        Width(pair.given) % reading.from != 0 || (error == 1 && Width(pair.file) % reading.to != 0);
    if (error >= (between_levels ? reading.to : 1)) return false;
    if (error == 0) levels_.emplace(Width(pair.given), pair.file);
    attested |=
        !pair.given.empty() && Width(pair.given) * reading.to == Width(pair.file) * reading.from;
  }
  return attested;
}

int64_t IndentMap::Width(std::string_view indent) const {
  int64_t width = 0;
  for (const char c : indent) {
    const bool continues_character = (c & 0xc0) == 0x80;
    if (!continues_character) width += c == '\t' ? reading_.tab_width : 1;
  }
  return width;
}

int64_t IndentMap::Scaled(std::string_view indent) const {
  return Width(indent) * reading_.to / reading_.from;
}

std::vector<std::optional<std::string>> IndentMap::Translate(std::span<const Line> lines) const {
  std::vector<std::optional<std::string>> indents;
  const Line* opener = nullptr;
  for (const Line& line : lines) {
    if (!line.body.starts_with('*')) opener = line.body.starts_with("/*") ? &line : nullptr;
    const bool starred = opener != nullptr && line.indent == std::string(opener->indent) + ' ';
    std::optional<std::string>& indent =
        indents.emplace_back(Translate(starred ? opener->indent : line.indent));
    if (starred && indent) *indent += ' ';
  }
  return indents;
}

std::optional<std::string> IndentMap::Translate(std::string_view indent) const {
  if (margin_) {
    if (!indent.starts_with(margin_->given)) {
      return indent.empty() ? std::optional<std::string>("") : std::nullopt;
    }
    return std::string(margin_->file).append(indent.substr(margin_->given.size()));
  }
  if (const auto level = levels_.find(Width(indent)); level != levels_.end()) {
    return std::string(level->second);
  }
  const int64_t width = Scaled(indent) + shift_;
  if (width < 0) return indent.empty() ? std::optional<std::string>("") : std::nullopt;
  if (!file_tabs_) return std::string(width, ' ');
  // Spaces that follow tabs are there to line something up, and stay spaces.
  const int64_t aligning = given_tabs_ ? std::min(std::ranges::count(indent, ' '), width) : 0;
  const int64_t tabs = (width - aligning) / reading_.tab_width;
  return std::string(tabs, '\t') + std::string(width - tabs * reading_.tab_width, ' ');
}

}  // namespace tandem::editing
