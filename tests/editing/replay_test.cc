// Seeded edits of random programs, whose right outcome is known, sent in ways that agents garble.
#include <random>

#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

struct Statement {
  int depth;
  std::string text;  // Empty for a blank line.
};

using Program = std::vector<Statement>;

struct Layout {
  std::string unit;
  std::string ending = "\n";
  int shift = 0;
};

std::string Print(std::span<const Statement> program, const Layout& layout) {
  std::string text;
  for (const Statement& line : program) {
    for (int i = 0; !line.text.empty() && i < line.depth + layout.shift; ++i) text += layout.unit;
    text += line.text + layout.ending;
  }
  return text;
}

class Replay : public testing::Test {
 protected:
  static constexpr int kRounds = 1000;
  static constexpr size_t kContext = 4;

  size_t Below(size_t bound) { return random_() % bound; }
  std::string Unit() { return std::array{"\t", "  ", "    "}[Below(3)]; }

  // Makes a program in which many lines repeat, and a change of the line `at_`.
  void Draw() {
    before_.clear();
    for (int depth = 0; before_.size() < 80;) {
      const size_t kind = depth == 0 ? 0 : Below(8);
      if (kind == 0) {
        before_.push_back({depth++, fmt::format("if (ready({})) {{", Below(1000))});
      } else if (kind == 1) {
        before_.push_back({--depth, "}"});
      } else {
        before_.push_back({depth, kind == 2 ? "" : fmt::format("n = step(n, {});", Below(40))});
      }
    }
    at_ = kContext + Below(before_.size() - 2 * kContext);
    const int depth = before_[at_].depth;
    const Program changes[] = {{},
                               {{depth, "changed();"}},
                               {before_[at_], {depth, "added();"}},
                               {{depth, "while (more) {"}, {depth + 1, "nested();"}, {depth, "}"}}};
    change_ = changes[Below(4)];
  }

  Program Changed(Program program, size_t at) const {
    program.insert(program.erase(program.begin() + at), change_.begin(), change_.end());
    return program;
  }

  Program Searched() const {
    return {before_.begin() + at_ - kContext, before_.begin() + at_ + kContext + 1};
  }

  Section Edit(const Layout& layout) const {
    return Replace(Print(Searched(), layout), Print(Changed(Searched(), kContext), layout));
  }

  // Counts the edit if it is applied, which must be rightly.
  void Try(const Program& file, size_t at, const Layout& layout, const Section& edit) {
    const StatusOr<Plan> plan = PlanOn(Print(file, layout), {edit});
    if (!plan.ok()) return;
    ++applied_;
    ASSERT_EQ(plan->changes.files.at(0).after, Print(Changed(file, at), layout))
        << edit.search << "to\n"
        << edit.replace;
  }

  std::mt19937 random_{1};
  Program before_;
  size_t at_ = 0;
  Program change_;
  int applied_ = 0;
};

TEST_F(Replay, DisturbedWhiteSpaceIsOverlooked) {
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    Draw();
    const int outermost = std::ranges::min(Searched(), {}, &Statement::depth).depth;
    const Layout file{Unit(), Below(2) == 0 ? "\n" : "\r\n"};
    Layout given{Unit(), std::array{"\n", "\r\n", "  \n"}[Below(3)]};
    // With a unit and a depth both wrong, only a block in the text itself could tell them apart.
    if (given.unit == file.unit) given.shift = std::array{-outermost, 0, 1}[Below(3)];
    Try(before_, at_, file, Edit(given));
  }
  EXPECT_GE(applied_, kRounds * 99 / 100);
}

TEST_F(Replay, DriftAwayFromTheChangeIsKept) {
  for (int round = 0; round < kRounds && !HasFailure(); ++round) {
    Draw();
    const Layout layout{Unit()};
    Program file = before_;
    const size_t line = Below(2) == 0 ? at_ - 3 : at_ + 3;
    const bool inserts = Below(2) == 0;
    if (inserts) file.insert(file.begin() + line, before_[line]);
    file[line].text = "drifted();";
    Try(file, at_ + (inserts && line < at_ ? 1 : 0), layout, Edit(layout));
  }
  EXPECT_GE(applied_, kRounds * 97 / 100);
}

TEST_F(Replay, DriftOnTheChangedLineIsNeverOverwritten) {
  for (int round = 0; round < kRounds; ++round) {
    Draw();
    const Layout layout{Unit()};
    Program file = before_;
    file[at_].text = "drifted();";
    ASSERT_FALSE(PlanOn(Print(file, layout), {Edit(layout)}).ok())
        << Print(file, layout) << Edit(layout).search << "to\n"
        << Edit(layout).replace;
  }
}

}  // namespace
}  // namespace tandem::editing
