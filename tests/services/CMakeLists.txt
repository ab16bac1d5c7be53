# The root's systems for the window, loading, cameras, meshes and materials. The Windows build has no physics.
if(WIN32)
    return()
endif()
set(needs xge_player)
if(TARGET xge_csharp)
    list(APPEND needs xge_csharp)
endif()
xge_add_tests(services FOLDER ${CMAKE_CURRENT_SOURCE_DIR} NEEDS ${needs})
