#include "index/map/manifests.h"

#include <algorithm>

#include "index/imports/packages.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

class ManifestReader {
 public:
  ManifestReader(const std::string& path, ProjectFiles& files, ModuleFinder& modules)
      : path_(path), folder_(ParentOf(path)), files_(files), modules_(modules) {}

  std::vector<Declared> Read() && {
    const std::string_view name = NameOfFile(path_);
    if (name == "package.json") ReadNode(files_.ConfigAt(path_));
    if (name == "Cargo.toml") ReadCargo(files_.ConfigAt(path_));
    if (name == "pyproject.toml") ReadPython(files_.ConfigAt(path_));
    if (name == "setup.py")
      AddPythonPackage(std::string(QuotedAfter(files_.TextOf(path_), "name=")));
    if (name == "go.mod") ReadGo();
    if (name == "composer.json") {
      for (const std::string& program : files_.ConfigAt(path_)["bin"].Strings()) {
        AddFile(program, true, NameOfFile(program));
      }
    }
    if (name.ends_with(".gemspec")) {
      const std::string gem(StemOf(path_));
      for (const char* programs : {"exe/", "bin/"}) AddFile(programs + gem, true, gem);
      AddFile("lib/" + gem + ".rb", false, gem);
    }
    return std::move(declared_);
  }

 private:
  void Add(const Module& module, bool is_program, std::string_view name) {
    if (!module.files.empty())
      declared_.push_back({module.files[0], is_program, std::string(name)});
  }

  void AddFile(std::string_view written, bool is_program, std::string_view name) {
    const std::optional<std::string> path = files_.Follow(folder_, written);
    if (path && files_.HasFile(*path)) Add({{*path}}, is_program, name);
  }

  void ReadNode(const Config& manifest) {
    imports::Packages packages(files_);
    const std::string& name = manifest["name"].text;
    const Config& programs = manifest["bin"];
    if (!programs.text.empty())
      Add(packages.SourceOf(folder_, programs.text), true, NameOfFile(name));
    for (const Config& program : programs.items) {
      Add(packages.SourceOf(folder_, program.text), true, program.key);
    }
    for (const std::string_view word : Split(manifest["scripts"]["start"].text, ' ')) {
      if (IsCode(LanguageOfPath(word))) Add(packages.SourceOf(folder_, word), true, "npm start");
    }
    if (!manifest["main"].empty() || !manifest["exports"].empty() || !manifest["module"].empty()) {
      Add(packages.Enter(folder_, "."), false, name);
    }
  }

  void ReadCargo(const Config& manifest) {
    const std::string& name = manifest["package"]["name"].text;
    for (const Config& program : manifest["bin"].items) {
      AddFile(program["path"].text, true, program["name"].text);
    }
    AddFile("src/main.rs", true, name);
    AddFile(manifest["lib"]["path"].empty() ? "src/lib.rs" : manifest["lib"]["path"].text, false,
            name);
  }

  void ReadPython(const Config& manifest) {
    for (const Config* project : {&manifest["project"], &manifest["tool"]["poetry"]}) {
      for (const char* kind : {"scripts", "gui-scripts"}) {
        for (const Config& program : (*project)[kind].items) {
          const std::string module = program.text.substr(0, program.text.find(':'));
          Add(modules_.Find(path_, Language::kPython, module), true, program.key);
        }
      }
      AddPythonPackage((*project)["name"].text);
    }
  }

  void AddPythonPackage(const std::string& project) {
    std::string name = ToLower(project);
    std::ranges::replace(name, '-', '_');
    Add(modules_.Find(path_, Language::kPython, name), false, name);
  }

  // A package has no first file, but one that bears its name is as good as one.
  void ReadGo() {
    for (const std::string& path : files_.FilesIn(folder_, Language::kGo)) {
      const Outlined* file = files_.Open(path);
      const std::string_view package =
          file ? file->outline->package.In(file->document->text()) : "";
      if (package != "main" && package == StemOf(path)) Add({{path}}, false, package);
    }
  }

  const std::string& path_;
  const std::string folder_;
  ProjectFiles& files_;
  ModuleFinder& modules_;
  std::vector<Declared> declared_;
};

}  // namespace

bool IsManifest(std::string_view path) {
  return path.ends_with(".gemspec") ||
         IsOneOf(NameOfFile(path), {"package.json", "Cargo.toml", "pyproject.toml", "setup.py",
                                    "go.mod", "composer.json"});
}

std::vector<Declared> DeclaredIn(const std::string& path, ProjectFiles& files,
                                 ModuleFinder& modules) {
  return ManifestReader(path, files, modules).Read();
}

}  // namespace tandem
