// A callback tells the program that commands are complete, and its own calls must be checked even where the
// driver runs it in the middle of another call.
#include "adapters.hpp"

namespace cleat::check {
namespace {

struct Callback {
    Session* session;
    Word function;
    void* user_data;
    std::shared_ptr<Object> object;

    template <typename... Arguments>
    void run(Arguments... arguments) const {
        const RunningInside program_code{false};
        from_word<void (*)(Arguments..., void*)>(function)(arguments..., user_data);
    }
};

void CL_CALLBACK on_event(cl_event event, cl_int status, void* data) {
    const RunningInside inside{true};
    const std::unique_ptr<Callback> callback{static_cast<Callback*>(data)};
    if (status <= CL_COMPLETE) {
        callback->session->complete({&static_cast<const Event&>(*callback->object).stamp, 1});
    }
    callback->run(event, status);
    callback->session->let_go(callback->object);
}

void CL_CALLBACK on_deletion(void* handle, void* data) {
    const RunningInside inside{true};
    const std::unique_ptr<Callback> callback{static_cast<Callback*>(data)};
    if (callback->object->kind == ObjectKind::memory) { // it is deleted only when no command uses it
        Model& model = callback->session->model();
        const auto lock = model.lock();
        model.complete_uses_of(static_cast<const Memory&>(*callback->object));
    }
    callback->run(handle);
}

void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void** pointers, void* data) {
    const RunningInside inside{true};
    const std::unique_ptr<Callback> callback{static_cast<Callback*>(data)};
    callback->session->complete({&static_cast<const Event&>(*callback->object).stamp, 1});
    callback->run(queue, count, pointers);
}

void set_callback(Session& session, Call& call) {
    const std::shared_ptr<Object>& object = call.objects[0];
    if (!object || call.get<Word>("pfn_notify") == 0) {
        call.forward();
        return;
    }
    const bool is_for_event = call.api() == Api::clSetEventCallback;
    if (is_for_event) {
        const auto lock = session.model().lock();
        Model::hold(*object);
    }
    auto* callback =
        new Callback{&session, call.get<Word>("pfn_notify"), call.get<void*>("user_data"), object};
    call.set("pfn_notify", is_for_event ? to_word(&on_event) : to_word(&on_deletion));
    call.set("user_data", callback);
    if (call.forward() != CL_SUCCESS) {
        delete callback;
        if (is_for_event) {
            session.let_go(object);
        }
    }
}

} // namespace

void wrap_svm_free_function(Session& session, Call& call) {
    const auto moment = std::make_shared<Event>();
    moment->stamp = call.command->stamp;
    call.set("user_data",
             new Callback{&session, call.get<Word>("pfn_free_func"), call.get<void*>("user_data"), moment});
    call.set("pfn_free_func", &on_svm_free);
}

void add_callback_adapters(AdapterTable& table) {
    table.add({Api::clSetEventCallback, Api::clSetMemObjectDestructorCallback,
               Api::clSetContextDestructorCallback, Api::clSetProgramReleaseCallback},
              set_callback);
}

} // namespace cleat::check
