#include "protocol/api/catalogue.h"

#include "protocol/api/guesses.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"

namespace tandem::api {
namespace {

template <class Op>
std::unique_ptr<Form> MakeForm() {
  return std::make_unique<FormOf<Op>>();
}

template <class... Ops>
std::span<const Operation> Describe(OperationList<Ops...> /*list*/) {
  static constexpr Operation kOperations[] = {{Ops::kSpec, &MakeForm<Ops>}...};
  return kOperations;
}

}  // namespace

std::span<const Operation> Catalogue() { return Describe(AllOperations()); }

StatusOr<const Operation*> FindOperation(std::string_view name, ToolSet set) {
  std::vector<const Operation*> operations = compat::Translations(set);
  for (const Operation& operation : Catalogue()) operations.push_back(&operation);
  std::vector<std::string_view> names;
  for (const Operation* operation : operations) {
    if (name == operation->spec.name || name == KebabCase(operation->spec.name)) return operation;
    names.push_back(operation->spec.name);
  }
  const std::optional<std::string_view> nearest = GuessTool(name, names);
  return Error(ErrorCode::kUnknownTool, "unknown tool {}{}", Abbreviate(name, 100),
               nearest ? fmt::format("; did you mean {}?", *nearest) : "");
}

}  // namespace tandem::api
