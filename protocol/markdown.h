// Puts text from files and commands into Markdown.
#pragma once

#include <string>
#include <string_view>

namespace tandem {

// With a fence longer than any run of backticks inside, so that the text stays text.
std::string CodeBlock(std::string_view code, std::string_view language = {});

// A doc comment, which keeps its emphasis, lists and code, but has no images, links or HTML: those
// would fetch an address, disguise one, or hide text such as `<T>`. A fence left open is closed.
std::string InertMarkdown(std::string_view doc);

}  // namespace tandem
