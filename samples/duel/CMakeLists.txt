if(TARGET xge_module_lua AND TARGET xge_module_audio AND TARGET xge_module_physics AND TARGET xge_module_net)
    xge_add_tests(duel NEEDS xge_player)
endif()
