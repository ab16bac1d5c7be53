xge_link_plugin(data)
xge_add_tests(data REFLECT NEEDS xge_player)
