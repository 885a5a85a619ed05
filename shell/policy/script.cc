#include "shell/policy/script.h"

#include <tree_sitter/api.h>

#include <memory>

extern "C" const TSLanguage* tree_sitter_bash();

namespace tandem::shell {
namespace {

using Deadline = std::chrono::steady_clock::time_point;
using Tree = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

constexpr size_t kNone = std::string_view::npos;
constexpr int kMaxDepth = 200;
// The parser looks at the clock only between tokens, and it asks for the text in pieces this long.
constexpr size_t kPieceBytes = 4096;

// Null if the time ran out.
Tree Parse(std::string_view script, Deadline deadline) {
  struct Source {
    std::string_view text;
    Deadline deadline;
    bool late = false;
    bool IsLate() { return late = late || std::chrono::steady_clock::now() > deadline; }
  } source{script, deadline};
  const auto read = [](void* payload, uint32_t at, TSPoint, uint32_t* size) {
    Source& from = *static_cast<Source*>(payload);
    const std::string_view piece =
        at >= from.text.size() || from.IsLate() ? "" : from.text.substr(at, kPieceBytes);
    *size = piece.size();
    return piece.data();
  };
  const auto is_late = [](TSParseState* state) {
    return static_cast<Source*>(state->payload)->IsLate();
  };
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_bash());
  Tree tree(ts_parser_parse_with_options(parser.get(), nullptr,
                                         {&source, read, TSInputEncodingUTF8}, {&source, is_late}),
            ts_tree_delete);
  if (source.late) tree.reset();
  return tree;
}

struct Child {
  TSNode node;
  std::string_view type;
  std::string_view field;
};

std::vector<Child> ChildrenOf(TSNode node) {
  std::vector<Child> children;
  if (ts_node_child_count(node) == 0) return children;
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    const char* field = ts_tree_cursor_current_field_name(&cursor);
    children.push_back({child, ts_node_type(child), field == nullptr ? "" : field});
  }
  ts_tree_cursor_delete(&cursor);
  return children;
}

class Reader {
 public:
  explicit Reader(std::string_view script) : script_(script) {}

  // Returns the index of the simple command with which `node` ends, or kNone.
  size_t Visit(TSNode node, int depth) {
    if (depth > kMaxDepth) {
      doubtful = true;
      return kNone;
    }
    const std::string_view type = ts_node_type(node);
    if (type == "command") return Command(node, depth);
    if (type == "pipeline") return Pipeline(node, commands.size(), depth);
    // Backquotes are quoted anew at each level, which the grammar does not follow.
    if (type == "command_substitution" && TextOf(node).starts_with('`')) {
      doubtful |= TextOf(node).find("\\`") != kNone;
    }
    if (type == "word" || type == "regex") Distrust(TextOf(node));
    const size_t first = commands.size();
    size_t last = kNone;
    for (const Child& child : ChildrenOf(node)) {
      if (child.type.ends_with("_redirect")) {
        if (last == kNone) last = Add();
        Redirect(child, first, last, depth + 1);
      } else if (const size_t end = Visit(child.node, depth + 1); end != kNone) {
        last = end;
      }
    }
    return last;
  }

  std::vector<SimpleCommand> commands;
  // The tree may have missed a command, though it shows no error.
  bool doubtful = false;

 private:
  std::string_view Between(uint32_t begin, uint32_t end) const {
    return script_.substr(begin, end - begin);
  }
  std::string_view TextOf(TSNode node) const {
    return Between(ts_node_start_byte(node), ts_node_end_byte(node));
  }

  size_t Add() {
    commands.push_back({.upstream_begin = upstream_.first, .upstream_end = upstream_.second});
    return commands.size() - 1;
  }

  // For text that the grammar left unparsed.
  void Distrust(std::string_view text) {
    doubtful |= text.starts_with('\n') || text.find("$(") != kNone || text.find('`') != kNone;
  }

  size_t Command(TSNode node, int depth) {
    const size_t index = Add();
    uint32_t end = ts_node_start_byte(node);
    for (const Child& child : ChildrenOf(node)) {
      const std::string_view gap = Between(end, ts_node_start_byte(child.node));
      end = ts_node_end_byte(child.node);
      // The grammar sometimes runs two lines together.
      doubtful |= Unquote(gap).find('\n') != kNone;
      if (child.type.ends_with("_redirect")) {
        Redirect(child, index, index, depth + 1);
        continue;
      }
      Visit(child.node, depth + 1);
      if (child.field != "name" && child.field != "argument") continue;
      std::vector<std::string>& words = commands[index].words;
      // It also splits some words.
      if (words.empty() || !Unquote(gap).empty()) words.emplace_back();
      words.back() += Unquote(TextOf(child.node));
    }
    return index;
  }

  size_t Pipeline(TSNode node, size_t first, int depth) {
    const std::pair<size_t, size_t> outer = upstream_;
    size_t last = kNone;
    for (const Child& child : ChildrenOf(node)) {
      if (commands.size() > first) upstream_ = {first, commands.size()};
      last = child.type == "pipeline" && depth < kMaxDepth ? Pipeline(child.node, first, depth + 1)
                                                           : Visit(child.node, depth + 1);
    }
    upstream_ = outer;
    return last;
  }

  // The grammar puts whatever follows a redirection on its line inside it: more arguments and,
  // after a heredoc's start, the rest of the pipeline or list.
  void Redirect(const Child& redirect, size_t first, size_t index, int depth) {
    bool writes = false;
    bool has_target = false;
    bool expands = true;
    for (const Child& child : ChildrenOf(redirect.node)) {
      const std::string_view text = TextOf(child.node);
      if (child.type.ends_with("_redirect") && depth < kMaxDepth) {
        Redirect(child, first, index, depth + 1);
        continue;
      }
      if (child.type == "pipeline") {
        Pipeline(child.node, first, depth + 1);
        continue;
      }
      Visit(child.node, depth + 1);
      SimpleCommand& command = commands[index];
      if (!ts_node_is_named(child.node)) {
        writes |= text.find('>') != kNone;
        has_target |= text.ends_with("&-");
      } else if (child.type == "heredoc_start") {
        expands = text.find_first_of("'\"\\") == kNone;
      } else if (child.type == "heredoc_body") {
        command.input.append(text) += '\n';
        if (expands) Substitutions(text);
      } else if (redirect.type == "herestring_redirect" && child.field != "descriptor") {
        command.input += Unquote(text) + '\n';
      } else if (child.field == "argument" || (child.field == "destination" && has_target)) {
        command.words.push_back(Unquote(text));
      } else if (child.field == "destination") {
        has_target = true;
        if (writes) command.outputs.push_back(Unquote(text));
      }
    }
  }

  // In a heredoc, the grammar misses backquotes, and a substitution after a line's indentation.
  void Substitutions(std::string_view body) {
    for (size_t at = 0; at < body.size(); ++at) {
      const bool is_backquote = body[at] == '`';
      if (body[at] == '\\') {
        ++at;
      } else if (is_backquote || body.substr(at).starts_with("$(")) {
        const size_t begin = at + (is_backquote ? 1 : 2);
        int open = 1;
        for (at = begin; at < body.size(); ++at) {
          open += is_backquote ? -(body[at] == '`') : (body[at] == '(') - (body[at] == ')');
          if (open == 0) break;
        }
        for (SimpleCommand& command : GuessCommands(body.substr(begin, at - begin))) {
          command.upstream_begin = command.upstream_end = 0;
          commands.push_back(std::move(command));
        }
      }
    }
  }

  const std::string_view script_;
  std::pair<size_t, size_t> upstream_;
};

}  // namespace

std::vector<SimpleCommand> CommandsIn(std::string_view script, Deadline deadline) {
  const Tree tree = Parse(script, deadline);
  if (tree == nullptr) return GuessCommands(script);
  const TSNode root = ts_tree_root_node(tree.get());
  Reader reader(script);
  reader.Visit(root, 0);
  if (!reader.doubtful && !ts_node_has_error(root)) return std::move(reader.commands);
  const size_t offset = reader.commands.size();
  for (SimpleCommand& command : GuessCommands(script)) {
    command.upstream_begin += offset;
    command.upstream_end += offset;
    reader.commands.push_back(std::move(command));
  }
  return std::move(reader.commands);
}

}  // namespace tandem::shell
