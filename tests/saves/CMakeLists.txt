# Saved games, settings and the data folder, through the xge tool.
set(needs xge_player)
if(TARGET xge_csharp)
    list(APPEND needs xge_csharp)
endif()
xge_add_tests(saves FOLDER ${CMAKE_CURRENT_SOURCE_DIR} NEEDS ${needs})
