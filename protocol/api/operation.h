// An operation is a type with three members:
//
//   kSpec    a Spec.
//   Params   its arguments. `void Declare(Fields&)` lists them; `Status Check() const`, if there
//            is one, judges them together.
//   Result   its answer, with `ToText()` and `ToJson(Json&)`. One that can be too long also has
//            `size()`, `Cut(size_t keep)` and `Omitted()`, which says what is missing and how to
//            get it.
//
// To add one, list it in catalogue.h and write its handler in server/operations.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/api/arguments.h"

namespace tandem::api {

enum class Lane {
  kRead,  // Any number at once.
  kEdit,  // One at a time, in order of arrival.
};

enum class Permission { kRead, kWrite, kRun };

// What a client was started with.
struct Rights {
  bool Allow(Permission permission) const {
    return permission == Permission::kRead ||
           (!read_only && !(no_shell && permission == Permission::kRun));
  }

  bool read_only = false;
  bool no_shell = false;
};

struct Spec {
  std::string_view name;
  // What an agent reads to choose a tool.
  std::string_view summary;
  // The fields of its JSON result, for the reference page.
  std::string_view data;
  Lane lane = Lane::kRead;
  Permission permission = Permission::kRead;
  // Whether agents are offered it. They may call it either way.
  bool listed = true;
  // In tokens; 0 if it takes none. A default applies only to an agent's text, unless:
  int64_t budget = 2000;
  bool budget_bounds_json = false;
  bool budget_bounds_command_line = false;
  // Whether it may reach beyond this machine.
  bool open_world = false;
};

enum class Format { kText, kJson };

// The arguments that every operation takes.
struct CallOptions {
  Format format = Format::kText;
  std::optional<int64_t> budget;
};

// One call's arguments, and the fields through which they are filled in.
class Form {
 public:
  Form() = default;
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  virtual ~Form() = default;

  Status Fill(const Json& arguments);

  Fields fields;
  CallOptions options;
  std::vector<std::string> warnings;

 protected:
  void DeclareOptions(const Spec& spec);
  virtual Status Check() const = 0;
};

template <class Op>
class FormOf final : public Form {
 public:
  FormOf() {
    params.Declare(fields);
    DeclareOptions(Op::kSpec);
  }

  typename Op::Params params;

 private:
  Status Check() const override {
    if constexpr (requires { params.Check(); }) {
      return params.Check();
    } else {
      return OkStatus();
    }
  }
};

// An operation, for code that handles all of them alike.
struct Operation {
  const Spec& spec;
  std::unique_ptr<Form> (*make_form)();
};

}  // namespace tandem::api
