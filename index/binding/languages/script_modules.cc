#include "index/binding/languages/script.h"

namespace tandem::binding {

ExprId ScriptBinder::Required(Node call) {
  const Node source = call["arguments"].FirstChild();
  if (!call.Is("call_expression") || !source.Is("string")) return kUnknown;
  if (call["function"].Is("import")) return Module(Unquoted(source));
  return call["function"].text() == "require" ? Member(Module(Unquoted(source)), kModuleValue)
                                              : kUnknown;
}

void ScriptBinder::BindImport(Node node) {
  const auto declare = [&](Node name, ExprId value) { Declare(Kind::kImport, name).value = value; };
  if (node.Is("import_alias")) {
    const std::vector<Node> parts = node.Children();
    if (parts.size() == 2) declare(parts[0], TypeName(parts[1], space::kAny));
    return;
  }
  if (const Node clause = node.ChildOfType("import_require_clause")) {
    return declare(clause.FirstChild(), Member(Module(Unquoted(clause["source"])), kModuleValue));
  }
  const ExprId module = Module(Unquoted(node["source"]));
  for (const Node part : node.ChildOfType("import_clause").Children()) {
    if (part.Is("identifier")) declare(part, Member(module, "default"));
    if (part.Is("namespace_import")) declare(part.FirstChild(), module);
    if (!part.Is("named_imports")) continue;
    for (const Node item : part.Children()) {
      declare(item["alias"] ? item["alias"] : item["name"], Member(module, item["name"]));
    }
  }
}

void ScriptBinder::Export(std::string_view name, uint32_t offset, ExprId value) {
  const ScopeId exports = scope().exports;
  if (exports == kNoScope) return;
  const auto table = Enter(exports);
  Declare(Kind::kImport, name, offset).value = value;
}

void ScriptBinder::BindExport(Node node) {
  BindAll(node.All("decorator"));
  const ExprId module = node["source"] ? Module(Unquoted(node["source"])) : kUnknown;
  const bool is_default = node.HasToken("default");
  if (node["declaration"]) {
    const size_t first = out_.declarations.size();
    Bind(node["declaration"]);
    for (size_t i = first, end = out_.declarations.size(); i < end; ++i) {
      const Declaration& declared = out_.declarations[i];
      const std::string_view name = is_default ? "default" : declared.name;
      if (declared.scope == scope_ && out_.Find(scope().exports, name).empty()) {
        Export(name, kNowhere, Name(declared.name, kNowhere));
      }
    }
  } else if (const Node clause = node.ChildOfType("export_clause")) {
    for (const Node item : clause.Children()) {
      const Node outer = item["alias"] ? item["alias"] : item["name"];
      Export(Unquoted(outer), outer.begin(),
             module == kUnknown ? Name(item["name"]) : Member(module, item["name"]));
    }
  } else if (const Node whole = node.ChildOfType("namespace_export")) {
    Export(Unquoted(whole.FirstChild()), whole.FirstChild().begin(), module);
  } else if (module != kUnknown) {
    ScopeAt(scope().exports).wildcards.push_back(module);
  } else {
    const Node written = node["value"] ? node["value"] : node.FirstChild();
    const ExprId value = written.Is("identifier") ? Name(written) : Bind(written);
    Export(is_default ? "default" : kModuleValue, kNowhere, value);
    if (!is_default) ScopeAt(scope().exports).wildcards.push_back(value);
  }
}

bool ScriptBinder::BindCommonExport(Node target, ExprId value) {
  const auto top = Enter(kFileScope);
  const ScopeId exports = scope().exports;
  if (target.text() == "module.exports") {
    Export(kModuleValue, kNowhere, value);
    ScopeAt(exports).wildcards.push_back(value);
    return true;
  }
  if (!IsOneOf(target["object"].text(), {"exports", "module.exports"})) return false;
  Export(target["property"].text(), target["property"].begin(), value);
  // What is written in place is declared here; a name is only passed on.
  const Op op = out_.exprs[value].op;
  if (op != Op::kName && op != Op::kMember) out_.declarations.back().kind = Kind::kVariable;
  return true;
}

}  // namespace tandem::binding
