// Turns a definition's offsets into what people read. `text` is the outline's own text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/outline.h"

namespace tandem {

struct Parameter {
  std::string name;
  std::string type;  // Empty where none is written.

  bool operator==(const Parameter&) const = default;
};

// The enclosing and owning names joined by dots, without type arguments: "store.Crate.Slot".
// Empty at the top level. A friend function belongs to the namespace around its class, and an
// attribute that `__init__` assigns belongs to the class.
std::string ContainerOf(const Outline& outline, const Definition& definition,
                        std::string_view text);

// The container, a dot and the name.
std::string QualifiedNameOf(const Outline& outline, const Definition& definition,
                            std::string_view text);

// On one line, without comments, and cut at a few hundred bytes.
std::string SignatureOf(Language language, const Definition& definition, std::string_view text);

// The doc comment without its markers and common indentation.
std::string DocOf(Language language, const Definition& definition, std::string_view text);

std::vector<Parameter> ParametersOf(Language language, const Definition& definition,
                                    std::string_view text);

// The return type or declared type, on one line; empty where none is written.
std::string TypeOf(Language language, const Definition& definition, std::string_view text);

}  // namespace tandem
