#pragma once

#include <gmock/gmock.h>

#include <string_view>

namespace tandem {

// Indexes the files of `marked`, and checks the references to the name after the one `^`:
//
//   //- pets.py
//   class Cat:
//       def ^speak(self): ...
//   def greet(cat: Cat, dog: Dog, pet):
//       cat.[[speak]]()    proven
//       pet.[?speak?]()    possible
//       dog.speak()        not listed
//
// The `^` may also stand before a use, which must then lead to one symbol.
void ExpectReferences(std::string_view marked);

}  // namespace tandem
