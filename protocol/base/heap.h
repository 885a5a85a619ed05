// Keeps a long-lived process from holding on to memory that it has freed.
#pragma once

namespace tandem {

// To be called once, before other threads start.
void TuneHeap();

// Takes some milliseconds.
void ReturnFreeMemory();

}  // namespace tandem
