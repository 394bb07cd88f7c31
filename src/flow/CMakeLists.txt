cleat_module(flow
    SOURCES
        dispatcher.cpp
        lane.cpp
        pacing.cpp
        pipeline.cpp
        ranks.cpp
        run_streamed.cpp
        team.cpp
    USES cleat_core)
