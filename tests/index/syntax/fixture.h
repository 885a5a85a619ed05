// Helpers for fixtures: source in a raw string, whose common indentation is ignored.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/describe.h"

namespace tandem {

// Every definition is marked where its name stands, and nothing else may be defined:
//
//   func (r *Ring) «Put: method of Ring»()
//   int «open: declared function»(void);
//
// Also checks what must hold of any source: ExpectConsistent, with either kind of line break, and
// that any part of it, as if half-typed, has a well-formed outline.
void ExpectOutline(std::string_view path, std::string_view marked);

// Only the marks are checked, since a full parse may recover from an error in its own way.
void ExpectOutlineOfBroken(std::string_view path, std::string_view marked);

// Skimming gives the outline that a full parse gives, and the lexer finds names where the parser
// does.
void ExpectConsistent(Language language, std::string_view text);

// In a full parse, `name` is code exactly where a § stands before it, and is the name there.
void ExpectFoundInTree(std::string_view path, std::string_view name, std::string_view marked);

// Ranges lie in the text and inside one another, in order, and parents come first.
void ExpectWellFormed(const Outline& outline, std::string_view text);

// Each import as "[export ]SOURCE[: NAME][ as ALIAS]".
std::vector<std::string> ImportsOf(std::string_view path, std::string_view source);

// A definition, with its ranges turned into text.
struct Described {
  std::string signature;
  std::string doc;
  std::string type;
  std::vector<Parameter> parameters;
  std::string extent;
};

// The first definition of that name.
Described Describe(std::string_view path, std::string_view source, std::string_view name);

// Each definition as "VISIBILITY NAME", or "exported NAME".
std::vector<std::string> AccessOf(std::string_view path, std::string_view source);

// Removes each § from `text`, and returns the offsets at which they stood.
std::vector<uint32_t> TakeMarks(std::string& text);

std::string Dedent(std::string_view source);
Outline OutlineOf(Language language, std::string_view text,
                  ParseDepth depth = ParseDepth::kSkimmed);

void PrintTo(const Parameter& parameter, std::ostream* out);

}  // namespace tandem
