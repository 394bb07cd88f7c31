cleat_module(flow
    SOURCES
        core_contest.cpp
        dispatcher.cpp
        lane.cpp
        pacing.cpp
        pipeline.cpp
        ranks.cpp
        run_streamed.cpp
        team.cpp
        team_choice.cpp
    USES cleat_core)
