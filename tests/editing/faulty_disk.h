#pragma once

#include <climits>

#include "editing/journal/disk.h"

namespace tandem::editing {

// The real disk, but for one step that fails. A write that fails leaves half of its bytes.
class FaultyDisk : public Disk {
 public:
  // Counting from now, and from 0.
  void FailAt(int step) { Arm(step, false); }
  // No step after that one has any effect either, as if the process were gone.
  void CrashAt(int step) { Arm(step, true); }
  void Heal() { Arm(INT_MAX, false); }

  bool struck() const { return steps_ > fault_; }

  StatusOr<DiskFile> Read(const std::string& path) override {
    RETURN_IF_ERROR(Step());
    return Disk::Read(path);
  }
  Status Create(const std::string& path, const NewFile& file) override {
    if (steps_ == fault_) Disk::Create(path, {Half(file.bytes)}).IgnoreError();
    return Then([&] { return Disk::Create(path, file); });
  }
  Status Overwrite(const std::string& path, std::string_view bytes) override {
    if (steps_ == fault_) Disk::Overwrite(path, Half(bytes)).IgnoreError();
    return Then([&] { return Disk::Overwrite(path, bytes); });
  }
  Status Rename(const std::string& from, const std::string& to) override {
    return Then([&] { return Disk::Rename(from, to); });
  }
  Status Remove(const std::string& path) override {
    return Then([&] { return Disk::Remove(path); });
  }
  Status MakeFolder(const std::string& path) override {
    return Then([&] { return Disk::MakeFolder(path); });
  }
  Status RemoveFolder(const std::string& path) override {
    return Then([&] { return Disk::RemoveFolder(path); });
  }
  // No test can see the sync itself, and there are thousands.
  Status SyncFolder(const std::string&) override { return Step(); }
  Status WriteJournal(const std::function<Status()>& write) override { return Then(write); }

 private:
  static std::string_view Half(std::string_view bytes) { return bytes.substr(0, bytes.size() / 2); }

  void Arm(int step, bool crashes) {
    steps_ = 0;
    fault_ = step;
    crashes_ = crashes;
  }

  Status Step() {
    const int step = steps_++;
    const bool fails = step == fault_ || (crashes_ && step > fault_);
    return fails ? Error(ErrorCode::kIo, "fault at step {}", step) : OkStatus();
  }

  Status Then(const std::function<Status()>& action) {
    RETURN_IF_ERROR(Step());
    return action();
  }

  int steps_ = 0;
  int fault_ = INT_MAX;
  bool crashes_ = false;
};

}  // namespace tandem::editing
