# commands/NAME.cpp defines `Command NameCommand()`. Other sources here are shared by the commands.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
set(list "")
foreach(command ${commands})
    cmake_path(GET command STEM name)
    string(SUBSTRING ${name} 0 1 initial)
    string(SUBSTRING ${name} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND list " X(${initial}${rest}Command)")
endforeach()
file(CONFIGURE OUTPUT commands.generated.h CONTENT "#define XGE_COMMANDS(X)${list}\n")

add_library(xge_arguments OBJECT arguments.cpp)
target_include_directories(xge_arguments PUBLIC .)
target_link_libraries(xge_arguments PUBLIC xge)

# What export reads files with, which the tests and the fuzzer call too.
set(readers elf_file elf_versions glibc includes literals project_tree)
list(TRANSFORM readers REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/export/\\0.cpp")
add_library(xge_export_readers STATIC ${readers})
target_include_directories(xge_export_readers PUBLIC .)
target_link_libraries(xge_export_readers PUBLIC xge)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tools/xge/(tests/|player/|templates/|arguments.cpp|run_options.cpp|net_options.cpp|commands/run.cpp)")
list(REMOVE_ITEM sources ${readers})
add_library(xge_run_command OBJECT commands/run.cpp net_options.cpp run_options.cpp)
target_link_libraries(xge_run_command PUBLIC xge_arguments)
add_executable(xge_tool ${sources})
target_include_directories(xge_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(xge_tool PRIVATE xge_arguments xge_export_readers xge_run_command xge Threads::Threads)
set_target_properties(xge_tool PROPERTIES OUTPUT_NAME xge)

# What xge export copies as a game's program.
add_executable(xge_game_program player/main.cpp)
target_link_libraries(xge_game_program PRIVATE xge_arguments xge_run_command xge)
set_target_properties(xge_game_program PROPERTIES OUTPUT_NAME game RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/xge)
add_dependencies(xge_player xge_tool xge_game_program)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} templates/*)
foreach(file IN LISTS templates)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/xge/${file} COPYONLY)
endforeach()

xge_add_tests(tool LIBRARIES xge_arguments xge_export_readers NEEDS xge_player)
