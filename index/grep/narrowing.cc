#include "index/grep/narrowing.h"

#include <absl/container/flat_hash_map.h>
#include <re2/filtered_re2.h>

#include <algorithm>

#include "index/store/terms.h"

namespace tandem {
namespace {

// A set of fragments, by their indices.
using Fragments = uint64_t;
using FragmentsByContent = absl::flat_hash_map<ContentId, Fragments>;

constexpr size_t kMostFragments = 64;
constexpr size_t kFragmentsPerLiteral = 2;
constexpr int kShortestLiteral = 2;
constexpr size_t kBlocksPerTask = 64;
// Reading a file takes about as long as scanning this many blocks.
constexpr size_t kBlocksPerFile = 4;

// RE2 gives literals in lower case, which for the Kelvin sign and the long s is ASCII.
bool FoldsToAscii(std::string_view term) { return term == "\u212a" || term == "\u017f"; }

// Part of a term, in lower case.
struct Fragment {
  bool operator==(const Fragment&) const = default;

  bool IsIn(std::string_view term) const {
    if (term.size() < text.size()) return false;
    if (starts_term) return ends_term ? term == text : term.starts_with(text);
    return ends_term ? term.ends_with(text) : term.find(text) != std::string_view::npos;
  }

  std::string text;
  bool starts_term = false;
  bool ends_term = false;
};

// CJK and Hangul, which have no case, so that a term is just as the literal has it.
bool IsCaseless(char32_t code) {
  return (code >= 0x2e80 && code < 0xa640) || (code >= 0xac00 && code < 0xd800);
}

// The most telling of the fragments that a text must hold to hold `literal`.
std::vector<Fragment> FragmentsOf(std::string_view literal) {
  const auto is_ascii_word = [](char c) { return IsWordByte(c) && (c & 0x80) == 0; };
  std::vector<Fragment> fragments;
  for (size_t at = 0; at < literal.size();) {
    const size_t start = at;
    while (at < literal.size() && is_ascii_word(literal[at])) ++at;
    if (at == start) {
      const auto [code, size] = DecodeCharacter(literal.substr(at));
      if (IsCaseless(code))
        fragments.push_back({std::string(literal.substr(at, size)), true, true});
      at += size;
      continue;
    }
    const std::string_view run = literal.substr(start, at - start);
    // Numbers are not indexed.
    if (MayBeInNumber(run) && (start == 0 || IsDigit(run.front()))) continue;
    fragments.push_back({ToLower(run), start > 0, at < literal.size()});
  }
  std::stable_sort(fragments.begin(), fragments.end(),
                   [](auto& a, auto& b) { return a.text.size() > b.text.size(); });
  fragments.resize(std::min(fragments.size(), kFragmentsPerLiteral));
  return fragments;
}

// What a text must hold for a pattern to match in it.
class Requirement {
 public:
  explicit Requirement(const RE2& expression) {
    int id = 0;
    filter_.Add(expression.pattern(), expression.options(), &id);
    std::vector<std::string> literals;
    filter_.Compile(&literals);
    for (const std::string& literal : literals) {
      Fragments& needed = needs_.emplace_back();
      for (const Fragment& fragment : FragmentsOf(literal)) {
        const size_t index =
            std::find(fragments_.begin(), fragments_.end(), fragment) - fragments_.begin();
        if (index == kMostFragments) continue;
        if (index == fragments_.size()) fragments_.push_back(fragment);
        needed |= Fragments{1} << index;
      }
    }
  }

  Fragments FragmentsIn(std::string_view lower_term) const {
    // What was cut off a long term may hold anything.
    if (lower_term.size() >= kMaxTermBytes || FoldsToAscii(lower_term)) return ~Fragments{0};
    Fragments found = 0;
    for (size_t i = 0; i < fragments_.size(); ++i) {
      if (fragments_[i].IsIn(lower_term)) found |= Fragments{1} << i;
    }
    return found;
  }

  bool MayBeMetBy(Fragments held) {
    const auto [verdict, is_new] = verdicts_.try_emplace(held);
    if (!is_new) return verdict->second;
    std::vector<int> literals;
    for (size_t i = 0; i < needs_.size(); ++i) {
      if ((needs_[i] & ~held) == 0) literals.push_back(static_cast<int>(i));
    }
    std::vector<int> possible;
    filter_.AllPotentials(literals, &possible);
    return verdict->second = !possible.empty();
  }

 private:
  re2::FilteredRE2 filter_{kShortestLiteral};
  std::vector<Fragment> fragments_;
  // For each of RE2's literals.
  std::vector<Fragments> needs_;
  absl::flat_hash_map<Fragments, bool> verdicts_;
};

void ScanBlock(const SegmentBlock& block, const Requirement& requirement,
               FragmentsByContent& held) {
  char lower[256];
  for (BlockReader reader = block.Read(); reader.Next();) {
    const std::string_view term = reader.term();
    for (size_t i = reader.shared(); i < term.size(); ++i) lower[i] = ToLower(term[i]);
    const Fragments found = requirement.FragmentsIn({lower, term.size()});
    if (found == 0) continue;
    for (const Posting& posting : reader.Postings())
      held[block.ContentOf(posting.document)] |= found;
  }
}

FragmentsByContent ScanDictionary(const Search& search, std::span<const SegmentBlock> blocks,
                                  const Requirement& requirement) {
  std::mutex mutex;
  FragmentsByContent all;
  search.snapshot().InParallel(blocks.size() / kBlocksPerTask + 1, [&](size_t task) {
    if (search.stop().ShouldStop()) return;
    FragmentsByContent held;
    const size_t end = std::min(blocks.size(), (task + 1) * kBlocksPerTask);
    for (size_t i = task * kBlocksPerTask; i < end; ++i) ScanBlock(blocks[i], requirement, held);
    const std::lock_guard lock(mutex);
    for (const auto& [content, found] : held) all[content] |= found;
  });
  return all;
}

}  // namespace

void DropFilesThatCannotMatch(const Search& search, const LinePattern& pattern,
                              std::vector<SnapshotFile>& files) {
  const auto keep_stored_if = [&](const auto& may_match) {
    std::erase_if(files, [&](const SnapshotFile& file) {
      return file.content != kNoContent && !may_match(file.content);
    });
  };
  if (!pattern.exact_word().empty()) {
    return search.snapshot().WithStore([&](const StoreReader& store) {
      const std::vector<ContentId> holders = store.Mentioners(pattern.exact_word());
      keep_stored_if([&](ContentId content) {
        return std::binary_search(holders.begin(), holders.end(), content);
      });
    });
  }

  Requirement requirement(pattern.expression());
  if (requirement.MayBeMetBy(0)) return;
  std::vector<SegmentBlock> blocks;
  search.snapshot().WithStore(
      [&](const StoreReader& store) { blocks = store.Blocks(Dictionary::kWords); });
  if (files.size() * kBlocksPerFile < blocks.size()) return;
  const FragmentsByContent held = ScanDictionary(search, blocks, requirement);
  if (search.stop().ShouldStop()) return;
  keep_stored_if([&](ContentId content) {
    const auto found = held.find(content);
    return found != held.end() && requirement.MayBeMetBy(found->second);
  });
}

}  // namespace tandem
