#include "clients/cli/tool_command.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "clients/cli/terminal.h"
#include "clients/daemon_link.h"
#include "protocol/api/catalogue.h"
#include "protocol/base/encoding.h"
#include "protocol/base/environment.h"
#include "protocol/base/shell_word.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "protocol/compat/families.h"
#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

// A path is taken from the working directory, like any command's, unless it exists only from the
// root, as when it is pasted from a reply.
std::string FromWorkingDirectory(const Root& root, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const std::string here = fs::current_path(error);
  if (error || path.starts_with('/') || here == root.path() || !IsWithin(here, root.path()))
    return path;
  const bool only_from_root = !fs::exists(path, error) && fs::exists(root.Absolute(path), error);
  return only_from_root ? path : JoinPath(here, path);
}

StatusOr<std::string> ReadStandardInput() {
  std::string bytes;
  char chunk[64 << 10];
  for (ssize_t size = 0; (size = read(STDIN_FILENO, chunk, sizeof chunk)) != 0;) {
    if (size < 0 && errno != EINTR) return ErrnoError(errno, "read", "standard input");
    if (size > 0) bytes.append(chunk, size);
    if (bytes.size() > kMaxMessageBytes) {
      return Error(ErrorCode::kLimitExceeded, "the arguments are over the limit of {}",
                   FormatSize(kMaxMessageBytes));
    }
  }
  return bytes;
}

StatusOr<std::string> TextOfInput(std::string bytes) {
  std::optional<DecodedText> decoded = Decode(std::move(bytes));
  if (!decoded) return Error(ErrorCode::kInvalidInput, "standard input is not text");
  return std::move(decoded->text);
}

StatusOr<std::string> ReadArguments() {
  ASSIGN_OR_RETURN(std::string bytes, ReadStandardInput());
  return TextOfInput(std::move(bytes));
}

// git copies each file's bytes, so one patch can hold both UTF-8 and Latin-1.
StatusOr<std::string> ReadPatch() {
  ASSIGN_OR_RETURN(std::string bytes, ReadStandardInput());
  if (bytes.empty()) return Error(ErrorCode::kInvalidInput, "standard input holds no patch");
  if (bytes.find('\0') != std::string::npos) return TextOfInput(std::move(bytes));
  std::vector<std::string> lines;
  for (const std::string_view line : Split(bytes, '\n'))
    lines.push_back(ToUtf8(line, IsUtf8(line) ? Charset::kUtf8 : Charset::kWindows1252));
  return Join(lines, "\n");
}

// JSON holds only UTF-8: a stray byte would reach the daemon as U+FFFD, and an edit would write
// that. A path can go as replies show it.
StatusOr<std::string> ValueOf(const StatusOr<Root>& root, const api::Field& field,
                              const std::string& given) {
  const bool is_patch = field.name == "patch";
  if (is_patch && given == "-") return ReadPatch();
  if (is_patch && given.find('\n') == std::string::npos && Exists(given)) {
    return Error(ErrorCode::kInvalidInput, "--patch takes the text; for a file, use --patch - < {}",
                 ShellWord(given));
  }
  if (field.is_path) {
    std::string path = root.ok() ? FromWorkingDirectory(*root, given) : given;
    std::error_code ignored;
    if (IsUtf8(path)) return path;
    if (std::filesystem::exists(given, ignored)) return EscapeControls(path);
  }
  if (IsUtf8(given)) return given;
  return Error(ErrorCode::kInvalidInput, "--{} is not valid UTF-8{}", api::KebabCase(field.name),
               is_patch ? "; pass it on standard input, with --patch -" : "");
}

bool HasPipedInput() {
  int bytes = 0;
  return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

// Fails with kUnavailable if the daemon goes before it answers.
StatusOr<Json> CallOnce(const Address& address, const api::Spec& spec, const std::string& request) {
  ASSIGN_OR_RETURN(DaemonLink link,
                   DaemonLink::ConnectOrStart(
                       address, {.purpose = Purpose::kCommandLine, .name = "cli", .seat = "cli"}));
  if (!link.welcome().message.empty()) Complain(link.welcome().message);
  link.Send(request);
  ProgressBar bar;
  bool may_await_input = spec.name == api::Shell::kSpec.name;
  while (const std::optional<std::string> line = link.Await()) {
    Json message = Json::parse(*line, nullptr, /*allow_exceptions=*/false);
    if (message.contains("result")) return std::move(message["result"]);
    if (message.contains("error"))
      return MakeError(ErrorCode::kInvalidInput, StringMember(message["error"], "message"));
    if (std::exchange(may_await_input, false) && HasPipedInput()) {
      Complain(
          "standard input is not passed on, so a command that reads it waits; put the pipe inside "
          "the command, or type through `tandem attach`");
    }
    const Json& progress = Member(message, "params");
    bar.Show(progress.contains("total") ? IntegerMember(progress, "progress") : std::nullopt,
             StringMember(progress, "message"));
  }
  return DaemonLost(address.locations);
}

StatusOr<Json> Call(const StatusOr<Root>& root, const api::Spec& spec, const Json& arguments) {
  RETURN_IF_ERROR(root.status());
  ASSIGN_OR_RETURN(const Address address, Address::Of(*root));
  const std::string request = rpc::Request(
      1, "tools/call",
      {{"name", spec.name}, {"arguments", arguments}, {"_meta", {{"progressToken", 1}}}});
  StatusOr<Json> result = CallOnce(address, spec, request);
  if (result.status() != DaemonLost(address.locations)) return result;
  if (spec.permission != api::Permission::kRead)
    return WithOutcomeInDoubt(result.status(), spec.permission);
  return CallOnce(address, spec, request);
}

// In JSON, another program's tool fails in that program's form.
int FailAs(std::string_view tool, const Status& failure, bool json, int exit_status = kFailed) {
  const std::optional<api::Reply> own = compat::OwnFailure(tool, failure);
  if (!json || !own || own->structured == nullptr) return Fail(failure, json, exit_status);
  Print(DumpJson(*own->structured));
  return exit_status;
}

int Run(const StatusOr<Root>& root, const api::Operation& operation, Json arguments, bool json) {
  const bool is_native = compat::AsTranslation(operation) == nullptr;
  if (json && is_native && arguments.is_object()) arguments["format"] = "json";
  // Checked here too, so that wrong usage starts no daemon and has its own exit status.
  const std::unique_ptr<api::Form> form = operation.make_form();
  const Status usage = form->Fill(arguments);
  json = json || form->options.format == api::Format::kJson;
  if (!usage.ok()) return FailAs(operation.spec.name, usage, json, kWrongUsage);

  const StatusOr<Json> result = Call(root, operation.spec, arguments);
  if (!result.ok()) return FailAs(operation.spec.name, result.status(), json);
  std::string text;
  for (const Json& block : Member(*result, "content")) text += StringMember(block, "text");
  const bool failed = Member(*result, "isError") == true;
  if (json && !is_native) {
    Print(
        DumpJson(result->contains("structuredContent") ? (*result)["structuredContent"] : *result));
  } else if (json) {
    Print(text);
  } else if (failed && Member(Member(*result, "_meta"), "tandem/report") != true) {
    Complain(text);
  } else if (!text.empty()) {
    PrintWithDiff(text);
  }
  return static_cast<int>(IntegerMember(Member(*result, "_meta"), "tandem/exitStatus")
                              .value_or(failed ? kFailed : kDone));
}

}  // namespace

int RunToolWithFlags(const StatusOr<Root>& root, const api::Operation& operation,
                     const FlagValues& flags, bool json) {
  Json arguments = Json::object();
  const std::unique_ptr<api::Form> form = operation.make_form();
  for (const api::Field& field : form->fields) {
    const std::string name(field.name);
    const auto given = flags.find(name);
    if (given == flags.end() || given->second.empty()) continue;
    const std::vector<std::string>& values = given->second;
    const StatusOr<std::string> value = ValueOf(root, field, values.back());
    if (!value.ok()) return Fail(value.status(), json, kWrongUsage);
    if (std::holds_alternative<std::vector<std::string>*>(field.slot) && values.size() > 1) {
      arguments[name] = values;
    } else {
      arguments[name] = *value;
    }
  }
  return Run(root, operation, std::move(arguments), json);
}

int RunToolWithJson(const StatusOr<Root>& root, const std::string& name, std::string arguments,
                    bool json) {
  const StatusOr<const api::Operation*> operation = api::FindOperation(name);
  if (!operation.ok()) return FailAs(name, operation.status(), json, kWrongUsage);
  const StatusOr<std::string> text = arguments == "-" ? ReadArguments() : std::move(arguments);
  StatusOr<Json> parsed = text.ok() ? ParseJson(*text) : text.status();
  if (!parsed.ok()) return Fail(parsed.status(), json, kWrongUsage);
  return Run(root, **operation, *std::move(parsed), json);
}

}  // namespace tandem
