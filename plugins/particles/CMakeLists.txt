xge_link_plugin(particles)
xge_add_shaders(xge_plugin_particles particle_shaders NAMESPACE xg::shaders
    SOURCES shaders/particle.vert shaders/particle.frag shaders/particle_shaded.frag
    INCLUDES ${PROJECT_SOURCE_DIR}/engine/render/shaders)
