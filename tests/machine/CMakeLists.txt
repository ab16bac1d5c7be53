# The player's machine: faults are injected by standing in front of the Vulkan loader, and through SDL.
if(WIN32 OR NOT TARGET xge_module_vulkan)
    return()
endif()
find_package(SDL3 REQUIRED CONFIG)
find_package(Vulkan REQUIRED)
xge_add_tests(machine FOLDER ${CMAKE_CURRENT_SOURCE_DIR} LIBRARIES SDL3::SDL3 Vulkan::Headers
    NEEDS xge_tool xge_game_program xge_module_vulkan xge_module_opengl xge_module_lua)
if(TARGET machine_tests)
    set_target_properties(machine_tests PROPERTIES ENABLE_EXPORTS ON)
endif()
