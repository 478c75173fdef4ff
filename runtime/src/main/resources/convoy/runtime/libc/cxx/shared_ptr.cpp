/* The control block of shared_ptr. Both counts are one less than the number of holders. */
#include "libcxx.h"

namespace std {
class type_info;
}

BEGIN_LIBCXX
struct __shared_count {
    long owners;
    virtual ~__shared_count();
    virtual void destroy_object() noexcept = 0;
};

/* All the owners together count as one observer. */
struct __shared_weak_count : private __shared_count {
    long observers;
    ~__shared_weak_count() override;
    virtual const void *__get_deleter(const type_info &) const noexcept;
    virtual void destroy_block() noexcept = 0;
    void __release_weak() noexcept;
    __shared_weak_count *lock() noexcept;
};

__shared_count::~__shared_count() {}

__shared_weak_count::~__shared_weak_count() {}

const void *__shared_weak_count::__get_deleter(const type_info &) const noexcept { return nullptr; }

void __shared_weak_count::__release_weak() noexcept {
    if (observers-- == 0) destroy_block();
}

__shared_weak_count *__shared_weak_count::lock() noexcept {
    if (owners < 0) return nullptr;
    owners++;
    return this;
}
END_LIBCXX
