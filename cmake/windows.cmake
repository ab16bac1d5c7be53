# Every DLL that the engine imports is copied beside the programs.
if(NOT MINGW)
    return()
endif()

# All binaries share the compiler's run-time DLLs, so that an exception thrown in a module can be read in libxge.
set(libraries "")
foreach(name libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
        OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE ${library})
        list(APPEND libraries ${library})
    endif()
endforeach()

# tools/windows/setup.sh makes these two prefixes.
if(XGE_WINDOWS_BUILT_LIBRARIES AND XGE_WINDOWS_CONDA_LIBRARIES)
    file(GLOB built ${XGE_WINDOWS_BUILT_LIBRARIES}/bin/*.dll)
    set(from_conda libcrypto-3-x64 libpng16 libssl-3-x64 vcruntime140 zlib zstd)
    list(TRANSFORM from_conda REPLACE ".+" ${XGE_WINDOWS_CONDA_LIBRARIES}/bin/\\0.dll)
    list(APPEND libraries ${built} ${from_conda})
endif()

foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    configure_file(${library} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} COPYONLY)
    install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} TYPE BIN)
endforeach()

add_compile_options(-Wa,-mbig-obj)
# GCC does not align Windows' stack for the AVX registers that it saves there.
add_compile_options(-Wa,-muse-unaligned-vector-move)
