/* Nothing is ever thrown, but programs derive from the standard exceptions and pass them around as values. */
#include "libcxx.h"
#include <stdarg.h>
#include <string.h>

extern "C" {
#include "../internal.h"
}

BEGIN_LIBCXX
/* The text of an exception. Each copy has its own. */
struct __libcpp_refstring {
    char *text;
    explicit __libcpp_refstring(const char *);
    ~__libcpp_refstring();
};

__libcpp_refstring::__libcpp_refstring(const char *given) : text(strdup(given)) {
    if (!text) abort();
}

__libcpp_refstring::~__libcpp_refstring() { free(text); }

/* Called in place of every throw. It prints only strings, or each container would need printf. */
COMPACT void __libcpp_verbose_abort(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (char one[2] = {}; (*one = *format++);) {
        if (*one != '%' || !*format) __convoy_print_error(one);
        else if (*format++ == 's') __convoy_print_error(va_arg(arguments, const char *));
        else va_arg(arguments, int), __convoy_print_error("?");
    }
    __convoy_print_error("\n");
    abort();
}

COMPACT void __throw_runtime_error(const char *text) { __libcpp_verbose_abort("runtime_error: %s", text); }

COMPACT void __throw_system_error(int, const char *text) { __libcpp_verbose_abort("system_error: %s", text); }
END_LIBCXX

namespace std {
struct exception {
    virtual ~exception();
    virtual const char *what() const noexcept;
};

exception::~exception() {}

const char *exception::what() const noexcept { return "std::exception"; }

#define WITH_FIXED_TEXT(name, base)                   \
    struct name : base {                              \
        name() noexcept;                              \
        ~name() override;                             \
        const char *what() const noexcept override;   \
    };                                                \
    name::name() noexcept {}                          \
    name::~name() {}                                  \
    const char *name::what() const noexcept { return "std::" #name; }

#define WITH_OWN_TEXT(name)                                                  \
    struct name : exception {                                                \
        __libcpp_refstring message;                                          \
        explicit name(const char *);                                         \
        name(const name &) noexcept;                                         \
        name &operator=(const name &) noexcept;                              \
        ~name() override;                                                    \
        const char *what() const noexcept override;                          \
    };                                                                       \
    name::name(const char *text) : message(text) {}                          \
    name::name(const name &other) noexcept : message(other.message.text) {}  \
    name &name::operator=(const name &other) noexcept {                      \
        __libcpp_refstring copy(other.message.text);                         \
        char *old = message.text;                                            \
        message.text = copy.text;                                            \
        copy.text = old;                                                     \
        return *this;                                                        \
    }                                                                        \
    name::~name() {}                                                         \
    const char *name::what() const noexcept { return message.text; }

#define KIND_OF(name, base)                     \
    struct name : base { ~name() override; };   \
    name::~name() {}

WITH_FIXED_TEXT(bad_alloc, exception)
WITH_FIXED_TEXT(bad_cast, exception)
WITH_OWN_TEXT(logic_error)
WITH_OWN_TEXT(runtime_error)
KIND_OF(domain_error, logic_error)
KIND_OF(invalid_argument, logic_error)
KIND_OF(length_error, logic_error)
KIND_OF(out_of_range, logic_error)
KIND_OF(range_error, runtime_error)
KIND_OF(overflow_error, runtime_error)
KIND_OF(underflow_error, runtime_error)

using terminate_handler = void (*)();
static terminate_handler on_terminate;

terminate_handler get_terminate() noexcept { return on_terminate ? on_terminate : abort; }

terminate_handler set_terminate(terminate_handler handler) noexcept {
    terminate_handler previous = get_terminate();
    on_terminate = handler;
    return previous;
}

__attribute__((noinline)) void terminate() noexcept {
    if (on_terminate) on_terminate();
    abort();
}

bool uncaught_exception() noexcept { return false; }

int uncaught_exceptions() noexcept { return 0; }

__attribute__((noinline)) void __throw_bad_alloc() { abort(); }
}
