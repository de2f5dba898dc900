# Defines kke::kke, the shared library, and kke::static, from kke_include_dir, kke_library_dir and kke_runtime_dir.

set(kke_static "${kke_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}kke${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(kke_shared "${kke_runtime_dir}/kke.dll")
  set(kke_import "${kke_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}kke.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(kke_system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
else()
  set(kke_shared "${kke_library_dir}/libkke${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(kke_import "")
  set(kke_system_libraries m ${CMAKE_DL_LIBS})
  if(NOT ANDROID)
    list(APPEND kke_system_libraries pthread)
  endif()
endif()

if(NOT TARGET kke::kke)
  add_library(kke::kke SHARED IMPORTED ${kke_scope})
  add_library(kke::static STATIC IMPORTED ${kke_scope})
  set_target_properties(kke::kke PROPERTIES IMPORTED_LOCATION "${kke_shared}" IMPORTED_IMPLIB "${kke_import}")
  set_target_properties(kke::static PROPERTIES IMPORTED_LOCATION "${kke_static}" INTERFACE_LINK_LIBRARIES
                                                                                 "${kke_system_libraries}")
  set_target_properties(kke::kke kke::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${kke_include_dir}")
endif()
