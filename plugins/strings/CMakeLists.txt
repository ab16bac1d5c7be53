xge_link_plugin(strings USES data)
xge_add_tests(strings NEEDS xge_player)
