// JSON and TOML as manifests use them. Reading never fails: comments and trailing commas are
// passed over, and a file that is being typed yields what can be made of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/cancellation.h"

namespace tandem {

struct Config {
  static Config FromJson(std::string_view text, const Cancellation& stop);
  static Config FromToml(std::string_view text, const Cancellation& stop);

  // An empty value if there is no such member.
  const Config& operator[](std::string_view member) const;
  bool empty() const { return text.empty() && items.empty(); }
  // The strings in it at any depth, in order.
  std::vector<std::string> Strings() const;

  // Empty for an item of a list.
  std::string key;
  // Empty for anything but a string.
  std::string text;
  // The members of a table or the items of a list.
  std::vector<Config> items;
};

// The first string in double quotes after `mark`, for files that are not worth parsing.
std::string_view QuotedAfter(std::string_view text, std::string_view mark);

}  // namespace tandem
