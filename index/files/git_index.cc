#include "index/files/git_index.h"

#include <algorithm>

#include "protocol/base/bytes.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Prefix compression lets a small file stand for far more than this.
constexpr size_t kMaxPathBytes = size_t{1} << 30;

constexpr uint32_t kTypeMask = 0170000;
constexpr uint32_t kSubmoduleType = 0160000;
constexpr uint16_t kExtendedFlag = 0x4000;
constexpr uint16_t kSkipWorktreeFlag = 0x4000;

Status Damaged(std::string_view why) { return MakeError(ErrorCode::kUnsupportedFormat, why); }

int64_t ReadTime(ByteReader& reader) {
  const int64_t seconds = reader.Fixed<uint32_t>();
  return seconds * 1'000'000'000 + reader.Fixed<uint32_t>();
}

// Big-endian groups of seven bits, offset so that each number has one spelling.
uint64_t ReadOffsetNumber(ByteReader& reader) {
  uint64_t number = 0;
  for (;; ++number) {
    const auto byte = reader.Fixed<uint8_t>();
    number = number << 7 | (byte & 0x7f);
    if (byte < 0x80) return number;
  }
}

// The first `size` bits of an EWAH bitmap. Each marker word gives a run of words that are all
// ones or all zeros, and the number of plain words that follow.
std::vector<bool> ReadBitmap(ByteReader& reader, size_t size) {
  reader.Fixed<uint32_t>();
  ByteReader words(reader.Bytes(uint64_t{8} * reader.Fixed<uint32_t>()));
  std::vector<bool> bits;
  while (!words.done() && bits.size() < size) {
    const auto marker = words.Fixed<uint64_t>();
    const uint64_t run = 64 * (marker >> 1 & 0xffffffff);
    bits.resize(std::min<uint64_t>(size, bits.size() + run), (marker & 1) != 0);
    for (uint64_t plain = marker >> 33; plain > 0 && !words.done(); --plain) {
      const auto word = words.Fixed<uint64_t>();
      for (int bit = 0; bit < 64; ++bit) bits.push_back((word >> bit & 1) != 0);
    }
  }
  reader.Fixed<uint32_t>();
  bits.resize(size);
  return bits;
}

}  // namespace

class GitIndex::Parser {
 public:
  struct File {
    std::vector<Slot> slots;
    std::string_view link;  // The extension that makes it a split index.
  };

  Parser(Format format, GitIndex& index)
      : hash_size_(format.hash_size),
        paths_(index.paths_),
        states_(format.with_states ? &index.states_ : nullptr) {}

  StatusOr<File> ReadFile(std::string_view bytes) {
    ByteReader reader(bytes.substr(0, bytes.size() - std::min(bytes.size(), hash_size_)));
    if (reader.Bytes(4) != "DIRC") return Damaged("it is not an index");
    const auto version = reader.Fixed<uint32_t>();
    if (version < 2 || version > 4) return Damaged(fmt::format("version {} is unknown", version));
    File file;
    std::string path;
    for (auto count = reader.Fixed<uint32_t>(); count > 0 && reader.ok(); --count) {
      ASSIGN_OR_RETURN(const Slot slot, ReadEntry(reader, version, path));
      file.slots.push_back(slot);
    }
    while (!reader.done()) {
      const std::string_view name = reader.Bytes(4);
      const std::string_view data = reader.Bytes(reader.Fixed<uint32_t>());
      if (name == "link") {
        file.link = data;
      } else if (reader.ok() && !IsUpper(name.front()) && name != "sdir") {
        return Damaged(fmt::format("the extension \"{}\" is unknown", EscapeControls(name)));
      }
    }
    if (!reader.ok()) return Damaged("it is cut short");
    return file;
  }

  // A split index holds replacements for some entries of a shared one, then additions.
  StatusOr<std::vector<Slot>> Unsplit(const File& split, const SiblingReader& read_sibling) {
    ByteReader link(split.link);
    const std::string_view hash = link.Bytes(hash_size_);
    if (hash.find_first_not_of('\0') == std::string_view::npos) return split.slots;
    std::string name = "sharedindex.";
    for (const unsigned char byte : hash) name += fmt::format("{:02x}", byte);
    const StatusOr<File> shared = ReadFile(read_sibling(name));
    if (!shared.ok()) return WithContext(shared.status(), name);

    const std::vector<bool> deleted = ReadBitmap(link, shared->slots.size());
    const std::vector<bool> replaced = ReadBitmap(link, shared->slots.size());
    std::vector<Slot> slots;
    auto next = split.slots.begin();
    for (size_t i = 0; i < shared->slots.size(); ++i) {
      Slot slot = shared->slots[i];
      if (replaced[i]) {
        if (next == split.slots.end()) return Damaged("it does not fit its shared index");
        slot.state = next->state;
        slot.submodule = (next++)->submodule;
      }
      if (!deleted[i]) slots.push_back(slot);
    }
    slots.insert(slots.end(), next, split.slots.end());
    return slots;
  }

 private:
  // `path` is that of the entry before, and becomes this one's.
  StatusOr<Slot> ReadEntry(ByteReader& reader, uint32_t version, std::string& path) {
    const size_t before = reader.rest().size();
    State state;
    state.stamp.changed_ns = ReadTime(reader);
    state.stamp.modified_ns = ReadTime(reader);
    reader.Bytes(4);  // Device.
    state.stamp.inode = reader.Fixed<uint32_t>();
    const auto mode = reader.Fixed<uint32_t>();
    reader.Bytes(8);  // Owner and group.
    state.stamp.size = reader.Fixed<uint32_t>();
    std::ranges::copy(reader.Bytes(hash_size_).substr(0, state.blob.size()), state.blob.begin());
    if ((reader.Fixed<uint16_t>() & kExtendedFlag) != 0) {
      state.left_out = (reader.Fixed<uint16_t>() & kSkipWorktreeFlag) != 0;
    }
    const uint64_t dropped = version == 4 ? ReadOffsetNumber(reader) : path.size();
    if (dropped > path.size()) return Damaged("an entry's path is damaged");
    path.resize(path.size() - dropped);
    path += reader.Bytes(reader.rest().find('\0'));
    reader.Bytes(version == 4 ? 1 : 8 - (before - reader.rest().size()) % 8);

    if (paths_.size() + path.size() > kMaxPathBytes) return Damaged("it is too large");
    const Slot slot{static_cast<uint32_t>(paths_.size()), static_cast<uint32_t>(path.size()),
                    static_cast<uint32_t>(states_ != nullptr ? states_->size() : 0),
                    (mode & kTypeMask) == kSubmoduleType};
    if (states_ != nullptr) states_->push_back(state);
    paths_ += path;
    return slot;
  }

  size_t hash_size_;
  std::string& paths_;
  std::vector<State>* states_;
};

StatusOr<GitIndex> GitIndex::Parse(std::string_view bytes, Format format,
                                   const SiblingReader& read_sibling) {
  GitIndex index;
  index.letter_case_ = format.letter_case;
  if (bytes.empty()) return index;
  Parser parser(format, index);
  ASSIGN_OR_RETURN(const Parser::File file, parser.ReadFile(bytes));
  ASSIGN_OR_RETURN(index.slots_, parser.Unsplit(file, read_sibling));
  const auto before = [&](const Slot& a, const Slot& b) {
    return index.Compare(index.PathOf(a), index.PathOf(b)) < 0;
  };
  if (!std::is_sorted(index.slots_.begin(), index.slots_.end(), before)) {
    std::stable_sort(index.slots_.begin(), index.slots_.end(), before);
  }
  index.paths_.shrink_to_fit();
  return index;
}

int GitIndex::Compare(std::string_view a, std::string_view b) const {
  if (letter_case_ == LetterCase::kExact) return a.compare(b);
  const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end(),
                                          [](char x, char y) { return ToLower(x) == ToLower(y); });
  const auto rank = [](const char* at, const char* end) {
    return at == end ? -1 : static_cast<unsigned char>(ToLower(*at));
  };
  return rank(in_a, a.end()) - rank(in_b, b.end());
}

const GitIndex::Slot* GitIndex::Seek(std::string_view path) const {
  const auto found = std::partition_point(slots_.begin(), slots_.end(), [&](const Slot& slot) {
    return Compare(PathOf(slot), path) < 0;
  });
  return found == slots_.end() ? nullptr : &*found;
}

bool GitIndex::Has(const Entry& entry) const {
  const Slot* slot = Seek(entry.path);
  return slot != nullptr && slot->submodule == entry.submodule &&
         Compare(PathOf(*slot), entry.path) == 0;
}

bool GitIndex::HasFile(std::string_view path) const { return Has({path, false}); }
bool GitIndex::HasSubmodule(std::string_view path) const { return Has({path, true}); }

bool GitIndex::HasAnyUnder(std::string_view folder) const {
  const std::string prefix = std::string(folder) + '/';
  const Slot* slot = Seek(prefix);
  return slot != nullptr && Compare(PathOf(*slot).substr(0, prefix.size()), prefix) == 0;
}

const GitIndex::State* GitIndex::StateOf(std::string_view path) const {
  if (states_.empty() || slots_.empty()) return nullptr;
  const Slot* slot = Seek(path);
  if (slot != nullptr && Compare(PathOf(*slot), path) == 0) return &states_[slot->state];
  // A sparse index has one entry, which ends with a slash, for all that a folder holds.
  if (slot == &slots_.front()) return nullptr;
  const Slot& before = slot != nullptr ? slot[-1] : slots_.back();
  const bool covers = PathOf(before).ends_with('/') && path.starts_with(PathOf(before));
  return covers ? &states_[before.state] : nullptr;
}

std::vector<GitIndex::Entry> GitIndex::Difference(const GitIndex& other) const {
  std::vector<Entry> entries;
  auto ours = slots_.begin();
  auto theirs = other.slots_.begin();
  while (ours != slots_.end() || theirs != other.slots_.end()) {
    const int order = ours == slots_.end() ? 1
                      : theirs == other.slots_.end()
                          ? -1
                          : Compare(PathOf(*ours), other.PathOf(*theirs));
    const bool same = order == 0 && ours->submodule == theirs->submodule;
    if (order <= 0 && !same) entries.push_back({PathOf(*ours), ours->submodule});
    if (order >= 0 && !same) entries.push_back({other.PathOf(*theirs), theirs->submodule});
    if (order <= 0) ++ours;
    if (order >= 0) ++theirs;
  }
  return entries;
}

}  // namespace tandem
