cleat_module(apps/ants
    SOURCES artist.cpp colony.cpp live.cpp recording.cpp scenery.cpp world.cpp
    USES cleat::cleat cleat_apps_window cleat_io)
cleat_embed(cleat_apps_ants artist.cl colony.cl)
