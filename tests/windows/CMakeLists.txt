# Compares the Windows player with the Linux one. The program is built for Linux, and run by the Windows build's ctest.
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(windows_comparison comparison.cpp online.cpp same_game.cpp sound.cpp)
    target_link_libraries(windows_comparison PRIVATE xge_test_support PkgConfig::sndfile)
    add_dependencies(windows_comparison xge_player)
    file(GLOB sources CONFIGURE_DEPENDS export_*.cpp)
    add_executable(windows_exports ${sources})
    target_link_libraries(windows_exports PRIVATE xge_test_support)
    add_dependencies(windows_exports xge_sdk)
    return()
endif()

add_custom_target(windows_tests)
add_dependencies(windows_tests xge_player)
foreach(name state network online sound samples corpus)
    add_test(NAME windows.${name} COMMAND ${XGE_HOST_TOOLS}/windows_comparison --test-case=${name}:*)
    set_tests_properties(windows.${name} PROPERTIES SKIP_RETURN_CODE 77
        ENVIRONMENT XGE_WINDOWS_PLAYER=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/xge.exe)
endforeach()
foreach(name exported_samples exported_projects)
    add_test(NAME windows.${name} COMMAND ${XGE_HOST_TOOLS}/windows_exports --test-case=${name}:*)
    set_tests_properties(windows.${name} PROPERTIES ENVIRONMENT XGE_WINDOWS_BUILD=${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(windows.exported_samples PROPERTIES RUN_SERIAL ON) # its keys go to whichever window has the focus
