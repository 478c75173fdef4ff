#pragma once

struct __stream {
    char descriptor, at_end, failed, has_pushed_back;
    unsigned char pushed_back;
};
