#include "server/operations/language_servers.h"

#include <nlohmann/json.hpp>

#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr size_t kMostPlaces = 20'000;

struct Asked {
  std::shared_ptr<language::Query> query;
  DocumentPtr document;
  Clock::time_point deadline;
};

Asked& Send(Context& context, const DocumentPtr& document, std::string_view method,
            const Json& params, const AskOptions& options) {
  Asked& asked =
      context.Kept<Asked>(fmt::format("{} {} {}", method, DumpJson(params), document->path()));
  if (asked.query != nullptr &&
      (asked.document == document || asked.document->text() == document->text()))
    return asked;
  // Text that keeps changing does not prolong the wait.
  if (asked.query == nullptr) asked.deadline = Clock::now() + options.patience;
  const auto query = std::make_shared<language::Query>();
  query->view = ViewOf(context);
  query->view.overlay[document->path()] = TextOf(document);
  query->path = document->path();
  query->method = method;
  query->params = std::make_shared<Json>(params);
  query->start = options.start;
  query->also_open = options.also_open;
  context.workspace().language_servers().Submit(query);
  asked.query = AbandonedWith(query);
  asked.document = document;
  return asked;
}

StatusOr<DocumentPtr> LoadAnywhere(Context& context, const std::string& absolute) {
  const StatusOr<std::string> path = context.workspace().root().Resolve(absolute);
  if (path.ok()) {
    RETURN_IF_ERROR(context.snapshot().CheckAllowed(*path));
    return context.snapshot().Load(*path);
  }
  ASSIGN_OR_RETURN(FileBytes file, ReadFile(absolute, kMaxDocumentBytes));
  return Document::FromBytes(absolute, std::move(file.bytes));
}

}  // namespace

language::Text TextOf(const DocumentPtr& document) { return {document, &document->text()}; }

language::View ViewOf(Context& context) {
  language::View view{.environment = context.caller().environment};
  const Snapshot& snapshot = context.snapshot();
  for (const JudgedBuffer& open : snapshot.buffers()) {
    const DocumentPtr& document = open.buffer->document();
    if (snapshot.BufferAt(document->path()) == &open)
      view.overlay[document->path()] = TextOf(document);
  }
  return view;
}

bool IsServerRunning(Context& context, const std::string& path) {
  language::LanguageServers& servers = context.workspace().language_servers();
  if (servers.Describe().empty()) return false;
  const auto roster = servers.roster();
  const language::Kind* kind = roster->KindOf(path);
  return kind != nullptr && servers.IsRunning(*kind);
}

void SendToServer(Context& context, const DocumentPtr& document, std::string_view method,
                  const Json& params, const AskOptions& options) {
  if (options.start || IsServerRunning(context, document->path()))
    Send(context, document, method, params, options);
}

StatusOr<ServerAnswer> AskServer(Context& context, const DocumentPtr& document,
                                 std::string_view method, const Json& params,
                                 const AskOptions& options) {
  language::LanguageServers& servers = context.workspace().language_servers();
  const auto roster = servers.roster();
  const language::Kind* kind = roster->KindOf(document->path());
  const bool is_there =
      kind != nullptr &&
      (options.start
           ? servers.CheckAvailable(*kind, document->path(), *context.caller().environment).ok()
           : servers.IsRunning(*kind));
  if (!is_there)
    return ServerAnswer{"", Error(ErrorCode::kUnsupportedFormat, "no language server serves it")};

  const Asked& asked = Send(context, document, method, params, options);
  RETURN_IF_ERROR(context.WaitFor({asked.query, asked.deadline}));
  if (asked.query->done()) return ServerAnswer{kind->name, asked.query->result};
  return ServerAnswer{kind->name,
                      Error(ErrorCode::kTimeout, "{} has not answered in time", kind->name)};
}

Json AtPosition(const Position& position) {
  return {{"position", {{"line", position.line}, {"character", position.utf16}}}};
}

std::vector<Place> PlacesIn(Context& context, const Json& result) {
  std::vector<Place> places;
  std::map<std::string, DocumentPtr> documents;
  const auto add = [&](const Json& location) {
    const bool is_link = location.contains("targetUri");
    const std::optional<std::string> file =
        lsp::PathOfUri(StringMember(location, is_link ? "targetUri" : "uri"));
    if (!file || places.size() == kMostPlaces) return;
    const auto [known, is_new] = documents.try_emplace(*file);
    DocumentPtr& document = known->second;
    if (is_new) document = LoadAnywhere(context, *file).value_or(nullptr);
    if (document == nullptr) return;
    const std::optional<Range> range =
        lsp::ParseRange(Member(location, is_link ? "targetSelectionRange" : "range"),
                        ColumnUnit::kUtf16, &document->lines());
    if (range) places.push_back({document->path(), *range, document});
  };
  result.is_array() ? void(std::ranges::for_each(result, add)) : add(result);
  return places;
}

}  // namespace tandem
