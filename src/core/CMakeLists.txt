cleat_module(core
    SOURCES
        algorithm_name.cpp
        argument_binding.cpp
        argument_list.cpp
        block_transfer.cpp
        context.cpp
        device.cpp
        device_choice.cpp
        device_types.cpp
        driver.cpp
        event.cpp
        fault_watch.cpp
        grid_check.cpp
        group_size.cpp
        image.cpp
        image_transfer.cpp
        kernel.cpp
        kernel_turns.cpp
        launch.cpp
        launch_history.cpp
        launch_timer.cpp
        library_programs.cpp
        loop_guard.cpp
        memory.cpp
        memory_account.cpp
        parallel.cpp
        pinned_pool.cpp
        process.cpp
        program.cpp
        program_cache.cpp
        queue.cpp
        raw_handles.cpp
        result_mapper.cpp
        scratch.cpp
        signature.cpp
        slicing.cpp
        source_traits.cpp
        streaming_copy.cpp
        struct_check.cpp
        transfer.cpp
        type_probe.cpp
    USES cleat_base)
target_include_directories(cleat_core PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(cleat_core PRIVATE nlohmann_json::nlohmann_json)
cleat_embed(cleat_core loop_guard.cl sliced_grid.cl type_probe.cl NAMESPACE cleat::kernels)
