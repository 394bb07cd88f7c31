cleat_test(flow_test SOURCES pacing_test.cpp streamed_test.cpp team_choice_test.cpp team_test.cpp USES cleat_flow)
cleat_embed(flow_test elementwise.cl)
