# Builds the library with Cargo, and installs it with its header and its CMake and pkg-config files.
# A project may also take this folder with add_subdirectory. Either way it links kke::kke or kke::static.
cmake_minimum_required(VERSION 3.20)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(kke VERSION ${version} DESCRIPTION "Physics for games in which props bend, dent, break and jiggle" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(KKE_CARGO cargo REQUIRED)

set(KKE_CARGO_PROFILE release CACHE STRING "Cargo's profile. Only release is fast enough for a game.")
set(KKE_CARGO_TARGET "" CACHE STRING "Rust's name for the platform, if it is not this one")
set(KKE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(KKE_CARGO_ARGUMENTS "" CACHE STRING "A list of further arguments for cargo build")

string(REGEX REPLACE "^dev$" debug profile_folder "${KKE_CARGO_PROFILE}")
cmake_path(APPEND KKE_CARGO_TARGET_DIR ${KKE_CARGO_TARGET} ${profile_folder} OUTPUT_VARIABLE kke_library_dir)
set(kke_runtime_dir "${kke_library_dir}")
set(kke_include_dir "${PROJECT_SOURCE_DIR}/include")
set(kke_scope GLOBAL)
include(cmake/kke-targets.cmake)

add_custom_target(
  kke-cargo ALL
  COMMAND "${KKE_CARGO}" build --locked --profile ${KKE_CARGO_PROFILE} --target-dir "${KKE_CARGO_TARGET_DIR}"
          $<$<BOOL:${KKE_CARGO_TARGET}>:--target=${KKE_CARGO_TARGET}> ${KKE_CARGO_ARGUMENTS}
  BYPRODUCTS "${kke_shared}" "${kke_static}" ${kke_import}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
add_dependencies(kke::kke kke-cargo)
add_dependencies(kke::static kke-cargo)

# Both files find the rest from where they lie, so the installed package can be moved.
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/kke")
configure_package_config_file(
  cmake/kke-config.cmake.in kke-config.cmake
  INSTALL_DESTINATION "${config_dir}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(kke-config-version.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM kke_system_libraries PREPEND -l OUTPUT_VARIABLE pc_libraries)
list(JOIN pc_libraries " " pc_libraries)
configure_file(cmake/kke.pc.in kke.pc @ONLY)

install(FILES include/kke.h TYPE INCLUDE)
install(FILES "${kke_static}" ${kke_import} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${kke_shared}" TYPE BIN)
else()
  install(FILES "${kke_shared}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/kke-config.cmake" "${PROJECT_BINARY_DIR}/kke-config-version.cmake"
              cmake/kke-targets.cmake DESTINATION "${config_dir}")
install(FILES "${PROJECT_BINARY_DIR}/kke.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT TYPE DOC)
