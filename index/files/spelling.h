// Names that look the same and differ in their bytes. An accent is stored composed or, as in files
// that come from macOS, decomposed, and nobody can tell which one to type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tandem {

// `text`, and then each other way to store its accents. What is not UTF-8 is taken for Latin-1.
std::vector<std::string> SpellingsOf(std::string_view text);

// An absolute path in which each name that does not exist gives way to the one name in its folder
// that looks like it: with its accents stored otherwise, or as a reply shows it, with an escape or
// U+FFFD for what is not text.
std::string AsSpelledOnDisk(std::string_view absolute);

// An ignore file in which each pattern is followed by its other spellings, and by itself without
// the white space around it.
std::string InEverySpelling(std::string_view bytes);

}  // namespace tandem
