# An ordinary CMake project: it knows nothing of Convoy, and builds for the host too.
cmake_minimum_required(VERSION 3.21)
project(checksum C CXX)

include(CheckSymbolExists)
check_symbol_exists(strnlen string.h HAVE_STRNLEN)

add_library(checksum STATIC checksum.c)
target_include_directories(checksum PUBLIC .)
target_compile_definitions(checksum PRIVATE $<$<BOOL:${HAVE_STRNLEN}>:HAVE_STRNLEN>)

add_executable(check check.cpp)
target_compile_features(check PRIVATE cxx_std_17)
target_link_libraries(check checksum)

enable_testing()
add_test(NAME check COMMAND check)
