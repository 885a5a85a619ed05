// Each of these appends what it finds.
#pragma once

#include <vector>

#include "index/syntax/landmarks.h"
#include "index/syntax/landmarks/call_reader.h"

namespace tandem::syntax {

// Flask, FastAPI, Starlette and aiohttp.
void FindPythonRoutes(const CallReader& source, std::vector<Landmark>& found);
void FindExpressRoutes(const CallReader& source, std::vector<Landmark>& found);
// aiohttp's `app["key"]`.
void FindDependencies(const CallReader& source, std::vector<Landmark>& found);
// SQLAlchemy, SQLModel and Django.
void FindTables(const CallReader& source, std::vector<Landmark>& found);

}  // namespace tandem::syntax
