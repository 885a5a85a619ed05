// Prints the seconds that each of several full parses of standard input takes. It is compiled with
// GRAMMAR set to a grammar's function.
#include <stdio.h>
#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage* GRAMMAR(void);

static double Now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void) {
  static char text[4 << 20];
  const size_t size = fread(text, 1, sizeof text, stdin);
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, GRAMMAR());
  for (int round = 0; round < 9; ++round) {
    const double start = Now();
    TSTree* tree = ts_parser_parse_string(parser, NULL, text, size);
    printf("%f\n", Now() - start);
    ts_tree_delete(tree);
  }
  return 0;
}
