xge_link_plugin(animation)
xge_add_tests(animation NEEDS xge_player)
