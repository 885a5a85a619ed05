// The paths in git's index, as gitformat-index(5) describes it: versions 2 to 4, split and sparse
// indexes, SHA-1 and SHA-256. libgit2 1.5 refuses split, sparse and SHA-256 indexes.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/glob.h"
#include "protocol/base/file.h"
#include "protocol/base/status.h"

namespace tandem {

inline constexpr uint64_t kMaxGitIndexBytes = uint64_t{1} << 30;

// The SHA-1 name of a blob, a tree or a commit.
using GitObjectId = std::array<unsigned char, 20>;

// Paths are relative to the top of the work tree.
class GitIndex {
 public:
  struct Entry {
    std::string_view path;
    bool submodule = false;
  };

  // What git knew of a file when it last looked at it.
  struct State {
    // The size and the inode have only their low 32 bits.
    FileStamp stamp;
    GitObjectId blob = {};
    // A sparse checkout leaves it out.
    bool left_out = false;
  };

  struct Format {
    size_t hash_size = 20;
    LetterCase letter_case = LetterCase::kExact;
    bool with_states = false;
  };

  // Returns the bytes of a file beside the index, given its name.
  using SiblingReader = std::function<std::string(std::string_view)>;

  // No bytes make an empty index. The checksum is not verified, but any bytes are safe to parse.
  static StatusOr<GitIndex> Parse(std::string_view bytes, Format format,
                                  const SiblingReader& read_sibling);

  bool HasFile(std::string_view path) const;
  bool HasSubmodule(std::string_view path) const;
  bool HasAnyUnder(std::string_view folder) const;

  // Null unless it was parsed `with_states` and has `path`, or a folder above it that is left out.
  const State* StateOf(std::string_view path) const;

  // The entries that are in only one of the two, which must outlive the result.
  std::vector<Entry> Difference(const GitIndex& other) const;

 private:
  struct Slot {
    uint32_t offset;
    uint32_t size;
    uint32_t state;
    bool submodule;
  };

  class Parser;

  std::string_view PathOf(const Slot& slot) const { return {&paths_[slot.offset], slot.size}; }
  int Compare(std::string_view a, std::string_view b) const;
  // The first slot that is not before `path`; null if there is none.
  const Slot* Seek(std::string_view path) const;
  bool Has(const Entry& entry) const;

  LetterCase letter_case_ = LetterCase::kExact;
  std::string paths_;
  std::vector<Slot> slots_;  // Sorted by Compare().
  std::vector<State> states_;
};

}  // namespace tandem
