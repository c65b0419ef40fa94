# A user's project, which run.sh copies out of the checkout with the README's example.
cmake_minimum_required(VERSION 3.16)
project(example C)

find_package(rastrum 0.0 QUIET)
if(rastrum_FOUND)
  message(FATAL_ERROR "Another minor version was accepted")
endif()
find_package(rastrum ${VERSION} REQUIRED)

add_executable(shared example.c)
target_link_libraries(shared PRIVATE rastrum::rastrum)
add_executable(static example.c)
target_link_libraries(static PRIVATE rastrum::static)
