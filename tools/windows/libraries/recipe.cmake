# What the recipes are written with.

# Sets `root` to the source of a library in tools/setup/sources.txt, and `generated` to a folder for its configuration.
# Installs its licence as that of BINARY, the DLL of a game that holds its code.
function(fetch name binary)
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/../../setup/fetch-source.sh ${name}
        OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(generated ${PROJECT_BINARY_DIR}/${name})
    file(MAKE_DIRECTORY ${generated})
    install(FILES ${root}/debian/copyright DESTINATION licenses/${binary}/${name})
    file(GLOB texts ${root}/COPYING* ${root}/LICENSE ${root}/LICENSE.* ${root}/docs/FTL.TXT)
    install(FILES ${texts} DESTINATION licenses/${binary}/${name})
    return(PROPAGATE root generated)
endfunction()

# build(TARGET STATIC|SHARED|OBJECT SOURCES PATTERN... [EXCEPT REGEX] [INCLUDES FOLDER...] [DEFINITIONS ...] [LINKS ...])
# Paths start at `root`. EXCEPT leaves out the files whose names, without extension, it matches.
function(build target kind)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXCEPT" "SOURCES;INCLUDES;DEFINITIONS;LINKS")
    list(TRANSFORM arg_SOURCES PREPEND ${root}/)
    list(TRANSFORM arg_INCLUDES PREPEND ${root}/)
    file(GLOB sources ${arg_SOURCES})
    if(arg_EXCEPT)
        list(FILTER sources EXCLUDE REGEX "/(${arg_EXCEPT})\\.[a-z]+$")
    endif()
    add_library(${target} ${kind} ${sources})
    target_include_directories(${target} PRIVATE ${generated} ${arg_INCLUDES})
    target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
    target_link_libraries(${target} PRIVATE ${arg_LINKS})
    if(NOT kind STREQUAL OBJECT)
        install(TARGETS ${target} EXPORT ${target} INCLUDES DESTINATION include)
    endif()
endfunction()

# Fills in one of the library's own templates, with the variables that are named turned on.
function(configure template output)
    foreach(name IN LISTS ARGN)
        set(${name} 1)
    endforeach()
    configure_file(${root}/${template} ${generated}/${output})
endfunction()

function(install_headers folder)
    list(TRANSFORM ARGN PREPEND ${root}/)
    file(GLOB headers ${ARGN})
    install(FILES ${headers} DESTINATION include/${folder})
endfunction()

# Lets find_package(TARGET CONFIG) give TARGET::TARGET.
function(install_cmake_package target version)
    include(CMakePackageConfigHelpers)
    install(EXPORT ${target} NAMESPACE ${target}:: FILE ${target}Config.cmake DESTINATION lib/cmake/${target})
    write_basic_package_version_file(${target}ConfigVersion.cmake VERSION ${version} COMPATIBILITY AnyNewerVersion)
    install(FILES ${PROJECT_BINARY_DIR}/${target}ConfigVersion.cmake DESTINATION lib/cmake/${target})
endfunction()

# Lets pkg-config find the target, whose headers are in include/FOLDER.
function(install_pkg_config target version folder)
    file(WRITE ${generated}/${target}.pc "prefix=\${pcfiledir}/../..\nName: ${target}\nDescription: ${target}\n"
        "Version: ${version}\nCflags: -I\${prefix}/include/${folder}\nLibs: -L\${prefix}/lib -l${target}\n")
    install(FILES ${generated}/${target}.pc DESTINATION lib/pkgconfig)
endfunction()
