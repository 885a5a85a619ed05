#include "protocol/hello.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "protocol/json.h"

namespace tandem {
namespace {

// In the order of their enums, whose last value stands for any other name.
constexpr std::array<std::string_view, 6> kPurposes = {"mcp", "lsp", "cli", "status", "stop", ""};
constexpr std::array<std::string_view, 3> kVerdicts = {"accepted", "retiring", "refused"};

template <class Enum, size_t kSize>
Enum Named(const std::array<std::string_view, kSize>& names, std::string_view name) {
  return static_cast<Enum>(std::find(names.begin(), names.end() - 1, name) - names.begin());
}

Json Opening(int64_t protocol, const Build& build) {
  return {{"tandem", protocol}, {"version", build.version}, {"built", build.modified_seconds}};
}

StatusOr<Json> ParseOpening(std::string_view line) {
  StatusOr<Json> json = ParseJson(line);
  if (json.ok() && IntegerMember(*json, "tandem")) return json;
  return Error(ErrorCode::kInvalidInput, "the first line on tandem's socket must be a hello");
}

Build BuildIn(const Json& json) {
  return {StringMember(json, "version"), IntegerMember(json, "built").value_or(0)};
}

}  // namespace

std::string Hello::Encode() const {
  Json json = Opening(protocol, build);
  json["purpose"] = kPurposes[static_cast<size_t>(purpose)];
  json["name"] = name;
  json["seat"] = seat;
  json["readOnly"] = read_only;
  json["shell"] = !no_shell;
  json["tools"] = kToolSetNames[static_cast<size_t>(tools)];
  json["environment"] = environment;
  return DumpJson(json);
}

StatusOr<Hello> Hello::Decode(std::string_view line) {
  ASSIGN_OR_RETURN(const Json json, ParseOpening(line));
  Hello hello{.purpose = Named<Purpose>(kPurposes, StringMember(json, "purpose")),
              .name = StringMember(json, "name"),
              .seat = StringMember(json, "seat"),
              .read_only = Member(json, "readOnly") == true,
              .no_shell = Member(json, "shell") != true,
              .tools = ToolSetNamed(StringMember(json, "tools")),
              .protocol = IntegerMember(json, "tandem").value_or(0),
              .build = BuildIn(json)};
  for (const auto& variable : Member(json, "environment").items()) {
    if (variable.value().is_string()) hello.environment[variable.key()] = variable.value();
  }
  return hello;
}

std::string Welcome::Encode() const {
  Json json = Opening(kSocketProtocol, build);
  json["verdict"] = kVerdicts[static_cast<size_t>(verdict)];
  json["message"] = message;
  json["pid"] = pid;
  json["root"] = root;
  json["clients"] = clients;
  return DumpJson(json);
}

StatusOr<Welcome> Welcome::Decode(std::string_view line) {
  ASSIGN_OR_RETURN(const Json json, ParseOpening(line));
  return Welcome{.verdict = Named<Verdict>(kVerdicts, StringMember(json, "verdict")),
                 .message = StringMember(json, "message"),
                 .pid = IntegerMember(json, "pid").value_or(0),
                 .root = StringMember(json, "root"),
                 .clients = IntegerMember(json, "clients").value_or(0),
                 .build = BuildIn(json)};
}

}  // namespace tandem
