#pragma once
#include <stdarg.h>

/* The body of a variadic function, whose last named parameter is `format`, in terms of its va_list form. */
#define RETURN_WITH_ARGUMENTS(function, ...)       \
    va_list arguments;                             \
    va_start(arguments, format);                   \
    int result = function(__VA_ARGS__, arguments); \
    va_end(arguments);                             \
    return result
