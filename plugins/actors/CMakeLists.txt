xge_link_plugin(actors)
