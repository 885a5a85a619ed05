// A translation offers another program's tool by calling tandem's own. It is a type with:
//
//   kSpec    a Spec, whose lane and permission cover all that it calls.
//   Params   its arguments, as in api/operation.h, but no `format` or `budget` is added.
//   Run      `static StatusOr<api::Reply> Run(Backend&, const Params&)`.
//
// To add one, define `Translate<Type>()` beside it and list that in its folder's family.cc.
#pragma once

#include <vector>

#include "protocol/api/reply.h"

namespace tandem::compat {

// Runs native tools as parts of one request, on one snapshot.
//
// A part may have to wait, or ask a person. That call and all later ones then fail, whatever `Run`
// returns is dropped, and it is run again afterwards. One call may change something: from then on,
// it and the calls before it are replayed and not repeated, so `Run` must make them in one order.
class Backend {
 public:
  virtual ~Backend() = default;

  // The tool's reply, in the format that `arguments` ask for.
  virtual StatusOr<api::Reply> Ask(std::string_view tool, const Json& arguments) = 0;
  // The tool's JSON envelope.
  StatusOr<Json> Call(std::string_view tool, Json arguments);

  virtual const std::string& root() const = 0;
  // The translation's own arguments as they came, and what was odd about them.
  virtual const Json& arguments() const = 0;
  virtual const std::vector<std::string>& warnings() const = 0;
};

struct Translation : api::Operation {
  StatusOr<api::Reply> (*run)(Backend&, const api::Form&);
};

// The tools of one program.
struct Family {
  std::vector<Translation> tools;
  // If set, every failure of a name with `prefix` takes this form, even if there is no such tool.
  api::Reply (*fail)(const Status&) = nullptr;
  std::string_view prefix;
};

const Family& CodeboneFamily();
const Family& VscodeFamily();

template <class Tool>
class FormOf final : public api::Form {
 public:
  FormOf() { params.Declare(fields); }

  typename Tool::Params params;

 private:
  Status Check() const override {
    if constexpr (requires { params.Check(); }) {
      return params.Check();
    } else {
      return OkStatus();
    }
  }
};

template <class Tool, class Form = FormOf<Tool>>
Translation Translate() {
  return {{Tool::kSpec, []() -> std::unique_ptr<api::Form> { return std::make_unique<Form>(); }},
          [](Backend& backend, const api::Form& form) {
            return Tool::Run(backend, static_cast<const Form&>(form).params);
          }};
}

}  // namespace tandem::compat
