if(TARGET xge_module_lua AND TARGET xge_module_audio AND TARGET xge_module_physics)
    xge_add_tests(cavern NEEDS xge_player)
endif()
