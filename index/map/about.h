// What a project and its definitions say of themselves, in a line.
#pragma once

#include <string>
#include <string_view>

#include "index/imports/project_files.h"
#include "index/map/entry_points.h"

namespace tandem {

// From the manifest in `folder`, the opening of `readme`, or the manifest of its chief package.
// Empty if none tells.
std::string DescribeProject(ProjectFiles& files, const std::string& folder,
                            const std::string& readme, std::span<const EntryPoint> entries);

// The first sentence of a doc comment, without markup, and without the `name` that it opens with.
std::string GistOf(std::string_view doc, std::string_view name);

}  // namespace tandem
