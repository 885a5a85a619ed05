#include "index/roles/declared_tests.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "index/files/path_patterns.h"

namespace tandem {
namespace {

struct Declared {
  // Spares most projects the lock.
  std::atomic<bool> any = false;
  std::shared_mutex mutex;
  std::optional<PathPatterns> patterns;
};

Declared& TheDeclared() {
  static auto* const kDeclared = new Declared;
  return *kDeclared;
}

}  // namespace

void DeclareTests(std::span<const std::string> patterns) {
  Declared& declared = TheDeclared();
  const std::unique_lock lock(declared.mutex);
  declared.patterns.emplace(patterns);
  declared.any = !patterns.empty();
}

std::optional<bool> IsDeclaredTest(std::string_view path) {
  Declared& declared = TheDeclared();
  if (!declared.any) return std::nullopt;
  const std::shared_lock lock(declared.mutex);
  return declared.patterns->Judge(path);
}

}  // namespace tandem
