xge_link_plugin(particles)
xge_add_shaders(xge_plugin_particles particle_shaders NAMESPACE xg::shaders
    SOURCES shaders/particle.vert shaders/particle.frag)
