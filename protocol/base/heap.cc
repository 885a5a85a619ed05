#include "protocol/base/heap.h"

#include <malloc.h>

namespace tandem {

void TuneHeap() {
  // Left alone, glibc raises these until each thread's heap keeps up to 64 MiB free at its end,
  // where malloc_trim does not reach. They leave room to reuse the memory of a large source file.
  mallopt(M_MMAP_THRESHOLD, 5 << 20);
  mallopt(M_TRIM_THRESHOLD, 6 << 20);
}

void ReturnFreeMemory() { malloc_trim(0); }

}  // namespace tandem
