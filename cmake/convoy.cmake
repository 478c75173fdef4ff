# Builds a CMake project for a TTA with Convoy, and runs its tests in the simulator. See docs/cmake.md.
#     cmake -B build --toolchain .../cmake/convoy.cmake -DCONVOY_MACHINE=M.adf

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR tta)

# Writes a script that runs `convoy SUBCOMMAND`, with the rest of its command line in shell syntax.
function(_convoy_write_script subcommand setup arguments)
  set(words "${CONVOY}" ${subcommand} -a "${CONVOY_MACHINE}" ${ARGN})
  list(TRANSFORM words REPLACE "'" "'\\\\''")
  list(JOIN words "' '" command)
  # CMake runs the compiler in the build tree, where it would find no .opp file.
  get_filename_component(beside "${CONVOY_MACHINE}" DIRECTORY)
  string(REPLACE "'" "'\\''" operations "${CMAKE_SOURCE_DIR}:${beside}")
  file(WRITE "${CONVOY_SCRIPTS}/convoy-${subcommand}" "#!/bin/sh
export TCE_OSAL_PATH='${operations}'\"\${TCE_OSAL_PATH:+:$TCE_OSAL_PATH}\"
${setup}
exec '${command}' ${arguments}
")
  file(CHMOD "${CONVOY_SCRIPTS}/convoy-${subcommand}"
    PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

# CMake reads the answers of its probes from strings in their programs, which optimizing a whole program would remove.
# So they get -O0. Those of try_compile read this file too, and use the scripts of the project that they serve.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CONVOY_SCRIPTS)
get_property(_convoy_is_probe GLOBAL PROPERTY IN_TRY_COMPILE)
if(_convoy_is_probe)
  add_compile_options(-O0)
  add_link_options(-O0)
else()
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "Convoy needs CMake 3.21 or later")
  endif()
  set(CONVOY_MACHINE "" CACHE FILEPATH "The ADF of the machine to compile for")
  set(CONVOY_OPTIONS "" CACHE STRING "A list of further options for every convoy cc")
  if(NOT EXISTS "${CONVOY_MACHINE}" OR IS_DIRECTORY "${CONVOY_MACHINE}")
    message(FATAL_ERROR "Name the machine's ADF with -DCONVOY_MACHINE=FILE; '${CONVOY_MACHINE}' is no file")
  endif()
  find_program(CONVOY convoy HINTS "${CMAKE_CURRENT_LIST_DIR}/../bin" "${CMAKE_CURRENT_LIST_DIR}/.."
    DOC "Convoy's launcher" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

  # The machine goes into scripts and not into CMAKE_C_FLAGS, which projects and users overwrite.
  set(CONVOY_SCRIPTS "${CMAKE_BINARY_DIR}/CMakeFiles")
  _convoy_write_script(cc [[case $PWD in */CMakeFiles/*/CompilerIdC*) set -- "$@" -O0 ;; esac]] [["$@"]] ${CONVOY_OPTIONS})
  _convoy_write_script(sim [[program=$1; shift]] [["$program" ${1+--} "$@"]] --exit-status)

  # A change of the machine or of the options changes this definition, and so rebuilds everything.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CONVOY_MACHINE}")
  file(SHA1 "${CONVOY_MACHINE}" _convoy_digest)
  string(SHA1 _convoy_digest "${_convoy_digest}${CONVOY_OPTIONS}")
  add_compile_definitions(CONVOY_CONFIGURATION=${_convoy_digest})
endif()

set(CMAKE_CROSSCOMPILING_EMULATOR "${CONVOY_SCRIPTS}/convoy-sim")
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER "${CONVOY_SCRIPTS}/convoy-cc")
  set(CMAKE_${language}_FLAGS_DEBUG_INIT -O0)
  set(CMAKE_EXECUTABLE_SUFFIX_${language} .tpef)
  # Objects hold bitcode, which the system's ar cannot index, and Convoy needs no index.
  set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_APPEND "<CMAKE_AR> qS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
find_program(CMAKE_AR NAMES ar llvm-ar NO_CMAKE_FIND_ROOT_PATH)

# The host's headers and libraries are of no use to a TTA, so only CMAKE_FIND_ROOT_PATH is searched for them.
list(APPEND CMAKE_FIND_ROOT_PATH "${CONVOY_SCRIPTS}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  if(NOT DEFINED CMAKE_FIND_ROOT_PATH_MODE_${kind})
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
  endif()
endforeach()
