xge_link_plugin(tiles USES network physics sprites)
xge_add_tests(tiles NEEDS xge_player)
