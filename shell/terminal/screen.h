// Emulates a terminal with libvterm, which moves the cursor, wraps and scrolls. Version 0.1 crashes
// or hangs on odd input, so it is given only known sequences with bounded numbers, and stand-ins
// for characters beyond ASCII. It is never resized, but made anew.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "shell/terminal/escapes.h"
#include "shell/terminal/grid.h"
#include "shell/terminal/terminal.h"

struct VTerm;

namespace tandem::shell {

class Screen {
 public:
  // In a log, a line feed needs no CR, and a full-screen program leaves its last screen behind.
  enum class Use { kLive, kLog };
  struct Place {
    int row = 0;
    int column = 0;
  };

  // `sink` takes new text as it leaves the normal screen.
  Screen(Size size, Use use, TextSink sink);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  // Returns how much it took, which is all but an unfinished character or sequence.
  size_t Write(std::string_view bytes);
  // Passes the new text to the sink, and starts again at the top.
  void Retire();
  void Clear();
  void Resize(Size size);

  Place cursor() const;
  bool is_alternate() const { return grid_ == &alternate_; }
  // All of the alternate screen, or what is new on the normal one.
  std::string Text() const;
  void MarkSeen() { normal_.MarkSeen(); }
  // The bytes that draw it, without colours.
  std::string Drawing() const;

 private:
  struct Callbacks;

  void Start();
  void Reset();
  void Send(std::string_view bytes);
  void MoveTo(Place place);
  bool IsAtFreshRow() const;

  void Apply(const Token& token);
  void Print(std::string_view ascii);
  void PrintCharacter(std::string_view character);
  void Control(char control);
  void Tab();
  void Escape(std::string_view sequence);
  void Command(const Token& token);
  void SwitchScreen(bool alternate);

  Size size_;
  const Use use_;
  Grid normal_;
  Grid alternate_;
  Grid* grid_ = &normal_;
  std::unique_ptr<VTerm, void (*)(VTerm*)> vterm_;
  Place normal_cursor_;
  // The command that set a scrolling region, if there is one.
  std::string region_;
  // The column after the last character, or the cursor's if that has moved since. At the right
  // edge it is one more than the cursor's.
  int next_column_ = 0;
  // What the character being sent stands for, if it is a stand-in.
  std::string_view meant_;
  std::string last_character_;
  bool wraps_ = true;
  bool is_deleting_ = false;
  bool was_sent_home_ = false;
};

}  // namespace tandem::shell
