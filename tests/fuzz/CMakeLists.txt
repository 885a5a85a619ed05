# One libFuzzer program for each source file here. Each has seeds in a folder of its name.
file(GLOB targets CONFIGURE_DEPENDS *.cc)

if(NOT TANDEM_SANITIZE STREQUAL "address")
  # This only gives clang-tidy its compile commands.
  add_library(fuzz_targets OBJECT ${targets})
  target_link_libraries(fuzz_targets PRIVATE tandem_clients)
  return()
endif()

add_compile_options(-fsanitize=fuzzer-no-link -ffunction-sections -fdata-sections)

# The parsers and what they call are compiled once more, so that the fuzzer sees their branches.
# That is a third of the program; the linker drops their functions that need the rest.
set(patterns
  protocol/base/encoding.cc protocol/base/find.cc
  protocol/framing.cc protocol/json.cc protocol/lsp.cc protocol/api/arguments.cc
  index/files/git_config.cc index/files/git_index.cc index/files/glob.cc index/files/ignore_list.cc
  index/files/inputs.cc index/files/line_diff.cc index/model/document.cc
  index/files/watch_table.cc index/lookup/de*.cc index/lookup/keys.cc index/lookup/symbol.cc
  index/query/name_scores.cc index/query/symbol_id.cc index/roles/auxiliary.cc
  index/store/block.cc index/store/letters.cc index/store/outline_codec.cc
  index/syntax/*.cc index/syntax/landmarks/*.cc index/syntax/languages/*.cc
  editing/change.cc editing/diff.cc editing/document.cc editing/match.cc editing/patch.cc
  editing/plan.cc editing/section.cc editing/step.cc editing/patch/*.cc editing/matching/*.cc
  editing/symbols/*.cc editing/managed/feature.cc clients/setup/entry.cc clients/setup/json_*.cc)
set(parsers)
foreach(pattern IN LISTS patterns)
  file(GLOB found CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  if(NOT found)
    message(FATAL_ERROR "${pattern} is listed for fuzzing, but there is no such file.")
  endif()
  list(APPEND parsers ${found})
endforeach()
add_library(fuzzed_parsers STATIC ${parsers})
target_link_libraries(fuzzed_parsers PUBLIC tandem_base tree_sitter nlohmann_json::nlohmann_json
                      PkgConfig::libgit2 PkgConfig::tomlplusplus ${re2_LINK_LIBRARIES})
target_precompile_headers(fuzzed_parsers PRIVATE ${TANDEM_COMMON_HEADERS} <nlohmann/json.hpp>)

foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_parsers)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
  target_precompile_headers(fuzz_${name} REUSE_FROM fuzzed_parsers)
endforeach()
target_link_libraries(fuzz_arguments PRIVATE tandem_protocol)
