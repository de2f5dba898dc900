# Copy this folder anywhere, and point CMAKE_PREFIX_PATH at the installed package.
cmake_minimum_required(VERSION 3.20)
project(smash LANGUAGES C CXX)

find_package(kke 0.1 REQUIRED)

add_executable(smash-c smash.c)
set_target_properties(smash-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(smash-c PRIVATE kke::kke)

add_executable(smash-cpp smash.cpp)
set_target_properties(smash-cpp PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(smash-cpp PRIVATE kke::static)
