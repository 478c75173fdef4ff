/*
 * The files that include this define what libc++'s headers leave to its binary library. They are built without those
 * headers, so each declares its part of libc++'s ABI version 1, which all supported releases share.
 */
#pragma once
#include <stdlib.h>

#define BEGIN_LIBCXX namespace std { inline namespace __1 {
#define END_LIBCXX } }
