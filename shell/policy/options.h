// A program's arguments, read as getopt_long would.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::shell {

using Words = std::span<const std::string>;

// In the lists here, separated by spaces, one letter is a short option and a word is a long one.
class Options {
 public:
  enum class Order { kAnywhere, kFirst };

  // `valued` lists those that take a value. `arguments` must outlive this.
  Options(Words arguments, std::string_view valued, Order order = Order::kAnywhere);

  // Whether any of `names` was given, in full or abbreviated.
  bool Has(std::string_view names) const { return Find(names) != nullptr; }
  std::string_view ValueOf(std::string_view names) const;

  // With kAnywhere.
  const std::vector<std::string_view>& operands() const { return operands_; }
  // With kFirst: from the first operand on.
  Words rest() const { return rest_; }

 private:
  struct Given {
    std::string_view name;
    bool is_long = false;
    std::string_view value;

    bool IsOneOf(std::string_view names) const;
  };
  const Given* Find(std::string_view names) const;

  std::vector<Given> given_;
  std::vector<std::string_view> operands_;
  Words rest_;
};

}  // namespace tandem::shell
