#include "shell/policy/options.h"

#include <algorithm>

namespace tandem::shell {
namespace {

template <class Test>
bool AnyIn(std::string_view list, const Test& test) {
  while (!list.empty()) {
    const size_t end = std::min(list.find(' '), list.size());
    if (test(list.substr(0, end))) return true;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return false;
}

}  // namespace

bool Options::Given::IsOneOf(std::string_view names) const {
  return AnyIn(names, [&](std::string_view item) {
    return is_long ? item.size() > 1 && !name.empty() && item.starts_with(name) : item == name;
  });
}

Options::Options(Words arguments, std::string_view valued, Order order) {
  bool ended = false;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string_view word = arguments[at];
    const auto next = [&] {
      return ++at < arguments.size() ? std::string_view(arguments[at]) : "";
    };
    if (ended || !word.starts_with('-')) {
      if (order == Order::kFirst) {
        rest_ = arguments.subspan(at);
        return;
      }
      operands_.push_back(word);
    } else if (word == "--") {
      ended = true;
    } else if (word.starts_with("--")) {
      const size_t equals = std::min(word.find('='), word.size());
      Given& option = given_.emplace_back(Given{word.substr(2, equals - 2), true});
      if (equals < word.size()) {
        option.value = word.substr(equals + 1);
      } else if (option.IsOneOf(valued)) {
        option.value = next();
      }
    } else {
      for (size_t letter = 1; letter < word.size(); ++letter) {
        Given& option = given_.emplace_back(Given{word.substr(letter, 1)});
        if (!option.IsOneOf(valued)) continue;
        option.value = letter + 1 < word.size() ? word.substr(letter + 1) : next();
        break;
      }
    }
  }
}

const Options::Given* Options::Find(std::string_view names) const {
  const auto found =
      std::ranges::find_if(given_, [&](const Given& option) { return option.IsOneOf(names); });
  return found == given_.end() ? nullptr : &*found;
}

std::string_view Options::ValueOf(std::string_view names) const {
  const Given* option = Find(names);
  return option == nullptr ? "" : option->value;
}

}  // namespace tandem::shell
