// Commits the fault that its argument names, so that `./dev` can tell that reports reach it.
#include <climits>
#include <string_view>
#include <thread>

namespace {

// Volatile, or the compiler would leave the faults out.
volatile int number = INT_MAX;
int* volatile block = nullptr;

}  // namespace

int main(int argc, char** argv) {
  const std::string_view fault = argc > 1 ? argv[1] : "";
  if (fault == "overflow") number = number + 1;
  if (fault == "overrun") {
    block = new int[1];
    block[argc] = 0;
  }
  if (fault == "leak") {
    // On a thread, so that no copy of the pointer is left on a stack.
    std::thread([] { block = new int; }).join();
    block = nullptr;
  }
  if (fault == "race") {
    const std::jthread other([] { number = 1; });
    number = 2;
  }
}
