// A shell's output as a file in the workspace, for the tools that promise one.
#pragma once

#include "protocol/api/shell.h"
#include "shell/terminal/terminal.h"

namespace tandem {

class Context;

// Writes the file if `options` call for it, and names it in `result`. A failure is only a warning,
// since the command has run. For the scrollback, `output` becomes the end of that.
void SaveOutput(Context& context, const api::OutputOptions& options, shell::Shown& output,
                api::ShellResult& result);

void CutOutput(const api::OutputOptions& options, api::ShellResult& result);

}  // namespace tandem
