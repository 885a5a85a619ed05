// Imports and exports: ES modules, and CommonJS's `require`.
#include "index/syntax/languages/script.h"

namespace tandem::syntax::script {
namespace {

ByteRange NameIn(Node node) { return node.Is("string") ? Unquoted(node.range()) : node.range(); }

void AddSpecifiers(Node list, Import import, OutlineBuilder& out) {
  for (const Node specifier : list.Children()) {
    import.name = NameIn(specifier["name"]);
    import.alias = NameIn(specifier["alias"]);
    out.Add(import);
  }
}

}  // namespace

Node Unwrapped(Node value) {
  while (value.Is("parenthesized_expression") || value.Is("as_expression") ||
         value.Is("satisfies_expression") || value.Is("non_null_expression") ||
         value.Is("await_expression")) {
    value = value.FirstChild();
  }
  return value;
}

void AddImports(Node import_statement, OutlineBuilder& out) {
  Import import = {.extent = import_statement.range(),
                   .source = Unquoted(import_statement["source"].range())};
  if (const Node clause = import_statement.ChildOfType("import_require_clause")) {
    import.source = Unquoted(clause["source"].range());
    import.alias = clause.FirstChild().range();
  }
  const std::vector<Node> parts = import_statement.ChildOfType("import_clause").Children();
  if (parts.empty()) out.Add(import);
  for (const Node part : parts) {
    if (part.Is("named_imports") && part.FirstChild()) {
      AddSpecifiers(part, import, out);
    } else {
      import.alias = (part.Is("identifier") ? part : part.FirstChild()).range();
      out.Add(import);
    }
  }
}

void AddExports(Node export_statement, OutlineBuilder& out) {
  const Node clause = export_statement.ChildOfType("export_clause");
  if (const Node source = export_statement["source"]) {
    const Import import = {
        .extent = export_statement.range(),
        .source = Unquoted(source.range()),
        .alias = NameIn(export_statement.ChildOfType("namespace_export").FirstChild()),
        .reexported = true};
    return clause ? AddSpecifiers(clause, import, out) : out.Add(import);
  }
  for (const Node specifier : clause.Children()) {
    out.ExportByName(specifier["name"].text());
    if (!specifier["alias"]) continue;
    out.Add(Import{.extent = export_statement.range(),
                   .name = NameIn(specifier["name"]),
                   .alias = NameIn(specifier["alias"]),
                   .reexported = true});
  }
  if (const Node name = export_statement.ChildOfType("identifier")) out.ExportByName(name.text());
}

bool AddRequired(Node target, Node value, ByteRange extent, OutlineBuilder& out) {
  const Node member = value.Is("member_expression") ? value["property"] : Node();
  const Node call = member ? Unwrapped(value["object"]) : value;
  if (!call.Is("call_expression")) return false;
  const Node callee = call["function"];
  if (!callee.Is("import") && !(callee.Is("identifier") && callee.text() == "require"))
    return false;
  const Node source = call["arguments"].FirstChild();
  if (!source.Is("string")) return false;

  Import import = {.extent = extent, .source = Unquoted(source.range()), .name = member.range()};
  if (member || !target.Is("object_pattern")) {
    if (target.Is("identifier")) import.alias = target.range();
    out.Add(import);
    return true;
  }
  for (const Node item : target.Children()) {
    if (item.Is("rest_pattern")) continue;
    const Node name = item.Is("object_assignment_pattern") ? item["left"] : item;
    import.name = NameIn(item.Is("pair_pattern") ? item["key"] : name);
    import.alias = item["value"].Is("identifier") ? item["value"].range() : ByteRange();
    out.Add(import);
  }
  return true;
}

}  // namespace tandem::syntax::script
